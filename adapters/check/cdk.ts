/** The CDK's output folder, and programs that have not been run. */
import { posix } from 'node:path';
import { byText } from '../../core/util/collections';
import { parseJson } from '../files/json-text';
import { asList, asMembers, asText, at } from '../formats/values';
import type { Input } from './inputs';
import type { Side } from './side';
import { AFTER_PULUMI } from './unjudged';

const { basename, dirname, join } = posix;

/** The folders that a file is below. The working folder counts for every file. */
function foldersAbove({ name }: Input): string[] {
  const steps = name.split('/').slice(0, -1);
  return ['.', ...steps.map((_, index) => steps.slice(0, index + 1).join('/'))];
}

/** Without its manifest, a folder is read like any other. */
const jsonIn = async (input?: Input): Promise<unknown> => input?.text().then(parseJson, () => undefined);

/** The stacks of a cloud assembly and of its stages, and the nested stacks among their assets. */
async function templatesOf(manifest: Input, byName: Map<string, Input>, side: Side): Promise<string[] | undefined> {
  const document = await jsonIn(manifest);
  const artifacts = Object.values(asMembers(at(document, 'artifacts')));
  if (!artifacts.some((artifact) => /^(aws:cloudformation:stack|cdk:)/.test(asText(at(artifact, 'type')) ?? '')))
    return undefined;
  if (asList(at(document, 'missing')).length > 0)
    side.notRead(
      manifest,
      'the CDK could not look up some values, such as images or subnets, so the templates hold dummy ones. Run `cdk synth` with credentials, and commit cdk.context.json.',
    );
  const templates: string[] = [];
  for (const artifact of artifacts) {
    const path = (key: string) => join(dirname(manifest.name), asText(at(artifact, 'properties', key)) ?? '');
    const type = at(artifact, 'type');
    if (type === 'aws:cloudformation:stack') templates.push(path('templateFile'));
    if (type === 'cdk:asset-manifest')
      for (const file of Object.values(asMembers(at(await jsonIn(byName.get(path('file'))), 'files'))))
        templates.push(join(dirname(manifest.name), asText(at(file, 'source', 'path')) ?? ''));
    const stage = type === 'cdk:cloud-assembly' && byName.get(join(path('directoryName'), 'manifest.json'));
    if (stage && stage.name.length > manifest.name.length)
      templates.push(...((await templatesOf(stage, byName, side)) ?? []));
  }
  return templates;
}

/** `cdk synth` never deletes the template of a stack that is gone, so only those that the manifest lists are kept. */
export async function withoutStaleOutput<T extends Input>(inputs: T[], side: Side): Promise<T[]> {
  const manifests = inputs.filter(({ name, isNamed }) => !isNamed && basename(name) === 'manifest.json');
  if (manifests.length === 0) return inputs;
  const byName = new Map(inputs.map((input) => [input.name, input]));
  const assemblies = new Set<string>();
  const isInAssembly = (input: Input) => foldersAbove(input).some((folder) => assemblies.has(folder));
  const current = new Set<string>();
  // An assembly comes before its stages. Otherwise this is git's order, in which a revision is fast to read.
  const folderOf = ({ name }: Input) => name.replace(/manifest\.json$/, '');
  for (const manifest of manifests.sort((a, b) => byText(folderOf(a), folderOf(b)))) {
    if (isInAssembly(manifest)) continue;
    const templates = await templatesOf(manifest, byName, side);
    if (templates) assemblies.add(dirname(manifest.name));
    for (const name of templates ?? []) current.add(name);
  }
  const isOutput = (input: Input) =>
    /(\.(template|assets|metadata)|(^|\/)(tree|manifest))\.json$/.test(input.name) && isInAssembly(input);
  return inputs.filter((input) => input.isNamed || current.has(input.name) || !isOutput(input));
}

const PROGRAM = /(?<!\.d|\.test)\.(ts|[cm]?js|py|go|java|cs)$/;
const MAKES_NODES =
  /\b(AutoScalingGroup|LaunchTemplate|Node[gG]roup|ManagedNodeGroup|autoscaling\.(New)?Group|eks\.(New)?Cluster)(\.Builder\.create)?\(|\.add_?(Node|node)group_?[cC]apacity\(/;

const APPS = new Map([
  [
    'cdk.json',
    'a CDK app that creates launch templates or groups, and its output was not given. Run `cdk synth`, then `ltaudit check cdk.out`.',
  ],
  [
    'Pulumi.yaml',
    `a Pulumi program that creates launch templates or groups, and ltaudit does not judge those. ${AFTER_PULUMI}`,
  ],
]);

/** A gap for each app whose code makes nodes, unless the CDK's output was given too. */
export async function reportUnrunApps(inputs: Input[], side: Side): Promise<void> {
  const withOutput = new Set(inputs.filter(({ name }) => name.endsWith('.template.json')).flatMap(foldersAbove));
  const apps = inputs.filter(({ name, isNamed }) => !isNamed && APPS.has(basename(name)));
  // The output of an only app may be anywhere.
  const hasOutput = ({ name }: Input) =>
    basename(name) === 'cdk.json' && withOutput.has(apps.length === 1 ? '.' : dirname(name));
  const unrun = apps.filter((app) => !hasOutput(app));
  const withoutNodes = new Set(unrun.map(({ name }) => dirname(name)));
  for (const program of inputs.filter(({ name }) => PROGRAM.test(name))) {
    const folders = foldersAbove(program).filter((folder) => withoutNodes.has(folder));
    if (folders.length > 0 && MAKES_NODES.test(await program.text().catch(() => '')))
      for (const folder of folders) withoutNodes.delete(folder);
  }
  for (const { name, label } of unrun)
    if (!withoutNodes.has(dirname(name))) side.gap({ file: name }, `${label} belongs to ${APPS.get(basename(name))}`);
}
