import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { App, Stack, type StackProps } from 'aws-cdk-lib';
import { Template } from 'aws-cdk-lib/assertions';
import { LaunchTemplateAudit, type LaunchTemplateAuditProps } from '../../infra';

// The CDK's own template checks take seconds to load in every test file. scripts/check-package.sh runs them.
process.env.CDK_VALIDATION = 'false';

const scratch = mkdtempSync(join(tmpdir(), 'ltaudit-infra-'));
afterAll(() => rmSync(scratch, { recursive: true }));

/** A folder that is removed when the test file ends. */
export const newFolder = (): string => mkdtempSync(join(scratch, 'case-'));

export const newApp = (context: Record<string, unknown> = {}): App => new App({ outdir: newFolder(), context });

/** A function gets the stack, to make the topic, key or secret that it passes in. */
type Props = LaunchTemplateAuditProps | ((stack: Stack) => LaunchTemplateAuditProps);

export function auditStack(props: Props = {}, stackProps?: StackProps): Stack {
  const stack = new Stack(newApp(), 'Ltaudit', stackProps);
  new LaunchTemplateAudit(stack, 'Audit', typeof props === 'function' ? props(stack) : props);
  return stack;
}

/** The template of a stack that holds the construct. It needs the bundles of `npm run build`. */
export const synth = (props?: Props, stackProps?: StackProps): Template =>
  Template.fromStack(auditStack(props, stackProps));

/** The properties of each resource of a type. */
export const propertiesOf = (template: Template, type: string) =>
  Object.values(template.findResources(type)).map(({ Properties }) => Properties);

/** The policy statements of one function's role. */
export const statementsOf = (template: Template, role: 'Scan' | 'Slack') =>
  propertiesOf(template, 'AWS::IAM::Policy')
    .filter(({ Roles }) => Roles[0].Ref.includes(`${role}Role`))
    .flatMap(({ PolicyDocument }) => PolicyDocument.Statement);

/** A file in the asset of the stack's audit function. */
export function shippedFile(stack: Stack, name: string): string {
  const functions = propertiesOf(Template.fromStack(stack), 'AWS::Lambda::Function');
  const { Code } = functions.find(({ Environment }) => Environment.Variables.LTAUDIT_TABLE);
  return readFileSync(join(App.of(stack)?.outdir ?? '', `asset.${Code.S3Key.replace('.zip', '')}`, name), 'utf8');
}

export const warningsOf = (stack: Stack): string[] =>
  stack.node
    .findAll()
    .flatMap(({ node }) => node.metadata)
    .flatMap(({ type, data }) => (type === 'aws:cdk:warning' ? [String(data)] : []));
