import { truncateSync } from 'node:fs';
import { MAX_SAVED_BYTES } from '../../../adapters/files/limits';
import { savedFiles } from '../../../adapters/files/saved';
import { parseDocument } from '../../../adapters/saved/document';
import { Digester } from '../../../core/launch/digester';
import { UserError } from '../../../core/util/errors';
import { base64, launchData, NOW, version } from '../../support/records';
import { fileWith } from './folder';

const SECRET = base64('PASSWORD=correct-horse');
const record = version('workers', { number: 1, at: NOW, data: launchData({ UserData: SECRET }) });
const saved = (changes = {}) => JSON.stringify({ LaunchTemplateVersions: [{ ...record, ...changes }] }, undefined, 4);
const VERSIONS = 'describe-launch-template-versions';

const parsed = (text: string) => parseDocument({ name: 'saved.json', folder: '.' }, text, new Digester());

function refusalOf(text: string) {
  try {
    parsed(text);
  } catch (error) {
    expect(error).toBeInstanceOf(UserError);
    expect(error.message).toMatch(/^saved.json /);
    expect(error.message).not.toContain(SECRET.slice(0, 6));
    return error.message;
  }
  throw new Error('It was accepted.');
}

test.each([
  ['text output', VERSIONS, `LAUNCHTEMPLATEVERSIONS\t2026-12-01T12:00:00Z\nLAUNCHTEMPLATEDATA\t${SECRET}\n`],
  ['text output', 'describe-launch-templates', 'LAUNCHTEMPLATES\t2026-12-01T12:00:00Z\t1\t1\n'],
  ['text output', 'describe-nodegroup', 'NODEGROUP\tCUSTOM\tprod\nAUTOSCALINGGROUPS\teks-apps\n'],
  ['text output', 'describe-update', 'UPDATE\t1792154907.316\tb3bdae2f\tSuccessful\tVersionUpdate\n'],
  ['text output', 'lookup-events', 'EVENTS\t{"eventName":"CreateAutoScalingGroup"}\n'],
  ['table output', 'describe-auto-scaling-groups', '--------\n| DescribeAutoScalingGroups |\n+------+\n'],
  ['YAML', 'describe-instance-refreshes', 'InstanceRefreshes:\n- AutoScalingGroupName: web\n'],
  ['YAML', VERSIONS, `- LaunchTemplateVersions:\n  - LaunchTemplateData:\n      UserData: ${SECRET}\n`],
  ['bare array', VERSIONS, JSON.stringify([record])],
  ['bare record', VERSIONS, JSON.stringify(record)],
  ['bare value', VERSIONS, JSON.stringify(SECRET)],
  ['another command', 'describe-update', '{"updateIds": ["a"]}'],
  ['is empty', VERSIONS, '\r\n'],
  ['error message', VERSIONS, '\nAn error occurred (UnauthorizedOperation) when calling'],
  ['Markdown fence', VERSIONS, `\`\`\`json\n${saved()}\n\`\`\``],
  ['not >>', VERSIONS, `${saved()}\n${saved()}`],
  ['not valid JSON', VERSIONS, saved().replace(`"${SECRET}"`, SECRET)],
  ['byte-order mark', VERSIONS, [...saved()].join('\0')],
  ['LaunchTemplateVersions[0].LaunchTemplateData', VERSIONS, saved({ LaunchTemplateData: undefined })],
  ['with a zone', VERSIONS, saved({ CreateTime: '2026-12-01 12:00:00' })],
  ['CloudTrailEvent', 'lookup-events', JSON.stringify({ Events: [{ CloudTrailEvent: `{${SECRET}` }] })],
])('says "%s" and gives %s', (cause, command, text) => {
  const message = refusalOf(text);
  expect(message).toContain(cause);
  expect(message).toMatch(new RegExp(`aws \\w+ ${command} .*--output json > FILE$`));
});

test('a file is known as cut off wherever it ends', () => {
  const text = saved();
  for (let length = 1; length < text.length; length += 1) expect(refusalOf(text.slice(0, length))).toContain('cut off');
});

test('deep nesting is refused, but not brackets in text', () => {
  expect(refusalOf('['.repeat(100_000))).toContain('nests deeper than 64');
  const name = `\\"${'['.repeat(100)}`;
  expect(parsed(saved({ LaunchTemplateName: name })).items.versions[0].name).toBe(name);
});

test('a file past the limit is refused before it is read', async () => {
  const path = fileWith('');
  truncateSync(path, MAX_SAVED_BYTES + 1);
  const [file] = await savedFiles([path], []);
  await expect(file.text()).rejects.toThrow('larger than 500 MiB');
});

test('endless standard input is refused at the limit', async () => {
  const chunk = Buffer.alloc(2 ** 20);
  async function* endless() {
    while (true) yield chunk;
  }
  const [input] = await savedFiles(['-'], endless());
  await expect(input.text()).rejects.toThrow('standard input: it is larger than 500 MiB');
});

test('a missing file is named', async () => {
  await expect(savedFiles(['no such.json'], [])).rejects.toThrow('Cannot read no such.json: there is no such file');
});
