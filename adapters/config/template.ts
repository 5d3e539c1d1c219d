/** Puts settings into the CloudFormation template that the build made from the construct. */
import type { Settings } from '../../core/model/settings';
import { UserError } from '../../core/util/errors';
import { parseSettings } from './file';
import { readActions } from './shipped';

interface Statement {
  Action: string | string[];
}

interface Resource {
  Type: string;
  DeletionPolicy?: string;
  UpdateReplacePolicy?: string;
  Properties: { Code?: { S3Key: string }; PolicyDocument?: { Statement: Statement[] } };
}

export interface Template {
  Parameters: Record<string, { Default?: string }>;
  Resources: Record<string, Resource>;
}

/** Throws for the settings that would take other resources than the template has. */
export function refuseOtherShapes(settings: Settings): void {
  const { scheduleMinutes } = parseSettings({});
  const problems = [
    settings.accounts && 'accounts: The stack set says which accounts get a stack.',
    settings.regions && 'regions: Each stack audits its own region, and the stack set says which regions get one.',
    settings.scheduleMinutes !== scheduleMinutes &&
      `scheduleMinutes: The template's schedule and alarms are made for ${scheduleMinutes} minutes.`,
    settings.topicArn && 'topicArn: Each stack makes its own topic. To gather findings, use eventBus.',
    settings.kmsKeyArn && 'kmsKeyArn: A key belongs to one region, and the template serves all.',
    new Set(settings.email).size > 1 && 'email: The template subscribes one address. Give that of a mailing list.',
    Object.keys(settings.tags ?? {}).length > 0 && 'tags: Give them to the stack set, which passes them on (--tags).',
    settings.permissionsBoundary?.startsWith('arn:') &&
      "permissionsBoundary: Give the policy's name, since its ARN differs in each account.",
  ].filter(Boolean);
  if (problems.length > 0)
    throw new UserError(
      `The template cannot take these settings. Remove them, or deploy with the CDK app:\n  ${problems.join('\n  ')}`,
    );
}

function withoutActions(statements: Statement[], unwanted: string[]): Statement[] {
  return statements.flatMap((statement) => {
    const [first, ...others] = [statement.Action].flat().filter((action) => !unwanted.includes(action));
    return first ? [{ ...statement, Action: others.length > 0 ? [first, ...others] : first }] : [];
  });
}

/** `zipName` gives the key in the code bucket for a bundle, such as `audit`. */
export function fillTemplate(blank: Template, settings: Settings, zipName: (bundle: string) => string): Template {
  const template = structuredClone(blank);
  const defaults: Record<string, string | undefined> = {
    Email: settings.email?.[0],
    SlackSecret: settings.slackSecret,
    EventBus: settings.eventBus,
    AmazonQ: settings.amazonQ?.toString(),
    SecurityHub: settings.securityHub?.toString(),
    PermissionsBoundary: settings.permissionsBoundary,
  };
  for (const [name, parameter] of Object.entries(template.Parameters))
    if (defaults[name]) parameter.Default = defaults[name];

  const needed = readActions(settings.skipSources);
  const skipped = readActions([]).filter((action) => !needed.includes(action));
  for (const resource of Object.values(template.Resources)) {
    const { Code: code, PolicyDocument: policy } = resource.Properties;
    if (code) code.S3Key = zipName(code.S3Key);
    if (policy) policy.Statement = withoutActions(policy.Statement, skipped);
    if (resource.Type === 'AWS::DynamoDB::Table' && !settings.keepTable)
      Object.assign(resource, { DeletionPolicy: 'Delete', UpdateReplacePolicy: 'Delete' });
  }
  return template;
}
