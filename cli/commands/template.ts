import { hash } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { zipSync } from 'fflate';
import { CONFIG_FILE, loadSettings } from '../../adapters/config/file';
import { shippedConfig } from '../../adapters/config/shipped';
import { fillTemplate, refuseOtherShapes } from '../../adapters/config/template';
import type { Settings } from '../../core/model/settings';
import { suspectMutes } from '../../core/tracking/mutes';
import { errorMessage, thrown, UserError } from '../../core/util/errors';
import { say } from '../terminal';

/** This runs inside dist/ltaudit.js, beside the bundles and the blank template. */
const built = (...path: string[]): Buffer => readFileSync(join(__dirname, ...path));

/** A fixed time gives equal content an equal name. The rest marks a Unix file that Lambda's user may read. */
const ZIP_OPTIONS = { mtime: new Date(2000, 0, 1, 12), os: 3, attrs: 0o100644 * 2 ** 16 };

/** The files by name. The template comes last, so that it is never written before the zips that it names. */
function deployableFiles(settings: Settings): Map<string, Uint8Array | string> {
  const files = new Map<string, Uint8Array | string>();
  const template = fillTemplate(JSON.parse(built('template.json').toString()), settings, (bundle) => {
    const config = bundle === 'audit' && { [CONFIG_FILE]: Buffer.from(shippedConfig(settings)) };
    const zip = zipSync({ 'index.js': built(bundle, 'index.js'), ...config }, ZIP_OPTIONS);
    const name = `${bundle}-${hash('sha256', zip).slice(0, 32)}.zip`;
    files.set(name, zip);
    return name;
  });
  return files.set('template.json', `${JSON.stringify(template, undefined, 1)}\n`);
}

/** A full disk must not leave half a zip under a name that vouches for its content. */
function writeWhole(path: string, content: Uint8Array | string): void {
  const partial = `${path}.partial`;
  try {
    writeFileSync(partial, content);
    renameSync(partial, path);
  } finally {
    rmSync(partial, { force: true });
  }
}

export function addTemplate(program: Command): void {
  program
    .command('template')
    .description('write a CloudFormation template and its code, to deploy without the CDK')
    .requiredOption('--output <dir>', 'the folder for template.json and the zips')
    .option('--config <file>', 'the settings (default: ltaudit.config.json, if it is there)')
    .action(({ output, config }: { output: string; config?: string }) => {
      if (output === '-') throw new UserError('--output takes a folder, since there are three files.');
      const settings = loadSettings(config);
      refuseOtherShapes(settings);
      for (const warning of suspectMutes(settings.mute)) say(`Warning: ${warning}`);
      const files = deployableFiles(settings);
      try {
        mkdirSync(output, { recursive: true });
        for (const [name, content] of files) {
          writeWhole(join(output, name), content);
          say(`Wrote ${join(output, name)}`);
        }
      } catch (error) {
        const cause = thrown(error).code === 'EEXIST' ? 'it is a file, not a folder' : errorMessage(error);
        throw new UserError(`Cannot write to ${output}: ${cause}.`);
      }
      say('Copy the zips to the bucket PREFIX-REGION of each region, and deploy with CodeBucketPrefix=PREFIX.');
    });
}
