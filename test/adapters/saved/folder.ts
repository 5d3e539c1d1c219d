import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { savedFiles } from '../../../adapters/files/saved';
import { readSaved } from '../../../adapters/saved';
import { NOW } from '../../support/records';

const root = mkdtempSync(join(tmpdir(), 'ltaudit-'));
afterAll(() => rmSync(root, { recursive: true }));

/** A new folder with these files. Text and bytes are written as they are, and anything else as JSON. */
export function folderWith(files = {}) {
  const folder = mkdtempSync(join(root, 'saved output '));
  for (const [name, content] of Object.entries(files)) {
    const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content, undefined, 4));
  }
  return folder;
}

export const fileWith = (content, name = 'saved.json') => join(folderWith({ [name]: content }), name);

export const read = async (paths: string[], stdin = []) =>
  readSaved(await savedFiles(paths, Readable.from(stdin)), { clock: NOW });
