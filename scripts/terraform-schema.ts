/**
 * Writes adapters/formats/terraform/schema.json from the AWS provider's own schema. It needs OpenTofu or Terraform, and
 * a folder that holds the provider as a filesystem mirror does, so it downloads nothing:
 *
 *   npx tsx scripts/terraform-schema.ts tofu PLUGIN_FOLDER
 *
 * Then check each new attribute against EC2's API. One whose name there is not the same in PascalCase belongs in
 * RENAMED in attributes.ts. `npm run lint` says how to format the file.
 */
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

interface Block {
  attributes?: Record<string, { computed?: boolean; optional?: boolean }>;
  block_types?: Record<string, { block: Block; max_items?: number }>;
}

const PROVIDER = 'registry.terraform.io/hashicorp/aws';

function askProvider(program: string, plugins: string) {
  const cwd = mkdtempSync(join(tmpdir(), 'ltaudit-schema-'));
  const env = { ...process.env, CHECKPOINT_DISABLE: '1' };
  const run = (...args: string[]) => execFileSync(program, args, { cwd, env, maxBuffer: 2 ** 28, encoding: 'utf8' });
  try {
    const source = { terraform: { required_providers: { aws: { source: PROVIDER } } } };
    writeFileSync(join(cwd, 'main.tf.json'), JSON.stringify(source));
    run('init', '-input=false', `-plugin-dir=${resolve(plugins)}`);
    const version: string = JSON.parse(run('version', '-json')).provider_selections[PROVIDER];
    const schemas = JSON.parse(run('providers', 'schema', '-json')).provider_schemas[PROVIDER].resource_schemas;
    return { version, block: (type: string): Block => schemas[type].block };
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

const withNested = (block: Block): Block[] => [
  block,
  ...Object.values(block.block_types ?? {}).flatMap((nested) => withNested(nested.block)),
];

/** The names of the members that pass the test, once each and in order. */
const names = <T>(members: [string, T][], test: (member: T) => unknown = () => true): string[] =>
  [...new Set(members.filter(([, member]) => test(member)).map(([name]) => name))].sort();

const attributesOf = ({ attributes = {} }: Block) => Object.entries(attributes);
const blocksOf = ({ block_types = {} }: Block) => Object.entries(block_types);

const [program, plugins] = process.argv.slice(2);
if (!program || !plugins)
  throw new Error('Give the tofu or terraform program, and the folder that holds the provider.');
const { version, block } = askProvider(program, plugins);
const template = withNested(block('aws_launch_template'));

const schema = {
  madeBy: 'scripts/terraform-schema.ts',
  provider: version,
  attributes: names(template.flatMap(attributesOf)),
  computed: names(template.flatMap(attributesOf), ({ computed, optional }) => computed && optional),
  singleBlocks: names(template.flatMap(blocksOf), ({ max_items }) => max_items === 1),
  repeatedBlocks: names(template.flatMap(blocksOf), ({ max_items }) => max_items !== 1),
};
writeFileSync('adapters/formats/terraform/schema.json', `${JSON.stringify(schema, undefined, 2)}\n`);
