/** Reads a file as text, unless its name or its first bytes show that it is of no interest. */
import { closeSync, createReadStream, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { decodeText } from './json-text';
import { MAX_PLAN_BYTES, tooLarge } from './limits';

const DATA_OR_TEMPLATE = /\.(ya?ml|json|template|tpl|tmpl|gotmpl|tftpl|j2|jinja2?|erb|k|cue|jsonnet|libsonnet)$/i;
/** Notes and programs quote manifests, and backups hold stale ones. */
const NOT_INPUT = /\.(mdx?|rst|adoc|html|sh|py|go|[cm]?[jt]sx?|java|rb|rs|cs|snap|log|patch|diff|bak|orig|rej)$|~$/i;
const STARTS_AS_INPUT = /^\s*\{\s*"format_version"|^\s*"?(apiVersion|AWSTemplateFormatVersion|Resources)"?:/m;
const HEAD_BYTES = 4096;

function head(path: string): string {
  const bytes = Buffer.alloc(HEAD_BYTES);
  const descriptor = openSync(path, 'r');
  try {
    return decodeText(bytes.subarray(0, readSync(descriptor, bytes)));
  } finally {
    closeSync(descriptor);
  }
}

/** For a file that was found in a folder. */
export function isWorthReading(path: string): boolean {
  if (NOT_INPUT.test(path)) return false;
  if (DATA_OR_TEMPLATE.test(path) && statSync(path).size <= MAX_PLAN_BYTES) return true;
  return STARTS_AS_INPUT.test(head(path));
}

async function collect(stream: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > MAX_PLAN_BYTES) throw tooLarge(MAX_PLAN_BYTES);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export async function readText(path: string, stdin: AsyncIterable<Buffer>): Promise<string> {
  if (path === '-') return decodeText(await collect(stdin));
  const stats = statSync(path);
  if (stats.size > MAX_PLAN_BYTES) throw tooLarge(MAX_PLAN_BYTES);
  return decodeText(stats.isFile() ? readFileSync(path) : await collect(createReadStream(path)));
}
