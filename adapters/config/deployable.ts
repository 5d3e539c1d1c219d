/** Writes the CloudFormation template and the zipped functions that deploy ltaudit without the CDK. */
import { hash } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import type { Settings } from '../../core/model/settings';
import { errorMessage, thrown, UserError } from '../../core/util/errors';
import { CONFIG_FILE } from './file';
import { shippedConfig } from './shipped';
import { fillTemplate } from './template';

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

/** A zip is named by the hash of its content, so a full disk must not leave half of one under that name. */
function writeWhole(path: string, content: Uint8Array | string): void {
  const partial = `${path}.partial`;
  try {
    writeFileSync(partial, content);
    renameSync(partial, path);
  } finally {
    rmSync(partial, { force: true });
  }
}

export function writeDeployable(settings: Settings, folder: string, onWritten: (path: string) => void): void {
  const files = deployableFiles(settings);
  try {
    mkdirSync(folder, { recursive: true });
    for (const [name, content] of files) {
      writeWhole(join(folder, name), content);
      onWritten(join(folder, name));
    }
  } catch (error) {
    const cause = thrown(error).code === 'EEXIST' ? 'it is a file, not a folder' : errorMessage(error);
    throw new UserError(`Cannot write to ${folder}: ${cause}.`);
  }
}
