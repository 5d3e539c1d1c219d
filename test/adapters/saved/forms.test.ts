import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { DAY, HOUR, MINUTE } from '../../../core/util/time';
import { every, group, NOW, nodegroup, template, versionUpdate } from '../../support/records';
import { fileWith, folderWith, read } from './folder';

const writes = every(MINUTE, 5).map((at) => ({ at }));
const { LaunchTemplateVersions: versions } = template('wörkers', writes);
const document = { LaunchTemplateVersions: versions };
const text = JSON.stringify(document, undefined, 4);
const dated = (spell) => ({
  LaunchTemplateVersions: versions.map((version) => ({
    ...version,
    CreateTime: spell(Date.parse(version.CreateTime)),
  })),
});
const utf16 = () => Buffer.from(`\ufeff${text}`, 'utf16le');

let clean;
beforeAll(async () => {
  clean = await read([fileWith(document)]);
});

test('a clean file gives its versions', () => {
  expect(clean.templates).toMatchObject([
    { name: 'wörkers', defaultVersion: 1, read: { why: 'filtered' }, versions: writes },
  ]);
});

test.each([
  ['a UTF-8 byte-order mark', `\ufeff${text}`],
  ["PowerShell's UTF-16", utf16()],
  ['big-endian UTF-16', utf16().swap16()],
  ['CRLF', text.replaceAll('\n', '\r\n')],
  ['epoch seconds', dated((at) => at / 1000)],
  ['another zone', dated((at) => new Date(at + 5.5 * HOUR).toISOString().replace('Z', '+05:30'))],
  ['repeated records in any order', { LaunchTemplateVersions: [...versions.toReversed(), ...versions] }],
  ['a NextToken of null', { ...document, NextToken: null }],
])('%s reads like a clean file', async (_, content) => {
  expect(await read([fileWith(content)])).toEqual(clean);
});

test('standard input may split a character between chunks', async () => {
  const chunks = [...utf16()].map((byte) => Buffer.of(byte));
  expect(await read(['-'], chunks)).toEqual(clean);
});

test('nested folders, a file named twice and a link back to the top read like one file', async () => {
  const folder = folderWith({
    'a b/c/old.json': { LaunchTemplateVersions: versions.slice(0, 3) },
    'new.txt': { LaunchTemplateVersions: versions.slice(2) },
  });
  symlinkSync(folder, join(folder, 'a b/top'), 'junction');
  expect(await read([folder, join(folder, 'new.txt')])).toEqual(clean);
});

test('a NextToken is a gap, and makes its templates partial', async () => {
  const { gaps, templates } = await read([fileWith({ ...document, NextToken: 'more' })]);
  expect(gaps).toMatchObject([
    { source: 'versions', reason: 'truncated', message: expect.stringMatching(/saved.json/) },
  ]);
  expect(templates[0].read).toEqual({ extent: 'part', why: 'failed' });
});

test('only CapturedAt sets the time and makes a read complete', async () => {
  expect(clean).toMatchObject({ now: NOW, reads: { versions: { extent: 'part' } } });
  const captured = await read([fileWith({ ...document, CapturedAt: (NOW + DAY) / 1000 })]);
  expect(captured).toMatchObject({
    now: NOW + DAY,
    reads: { versions: { extent: 'whole' }, templates: { extent: 'none' } },
  });
});

test('files of two regions are refused', async () => {
  const folder = folderWith({ 'a.json': group('web'), 'b.json': { ...document, Region: 'eu-west-1' } });
  await expect(read([folder])).rejects.toThrow(/a.json is from region us-east-2, but .*b.json from eu-west-1/);
});

describe('stray files in a folder', () => {
  test('clutter is passed over in silence', async () => {
    const clutter = { '.DS_Store': Buffer.of(0, 1), '__MACOSX/v.json': '?', 'ltaudit.config.json': { mute: [] } };
    expect(await read([folderWith({ 'versions.json': document, ...clutter })])).toEqual(clean);
  });

  test.each([
    ['README.md', 'Saved with --query LaunchTemplateVersions'],
    ['todo.txt', 'ask the platform team'],
    ['list.json', { updateIds: ['a', 'b'] }],
    ['report.json', { schemaVersion: 1, findings: [] }],
    ['versions.tar.gz', Buffer.of(0x1f, 0x8b)],
  ])('%s is left out and named, and refused when asked for', async (name, content) => {
    const folder = folderWith({ 'versions.json': document, [name]: content });
    expect(await read([folder])).toEqual({ ...clean, notes: [expect.stringContaining(name)] });
    await expect(read([join(folder, name)])).rejects.toThrow(name);
  });

  test.each(['license-server.json', 'notes-api/versions.json', 'deploy.sh/versions.json'])(
    '%s is input, whatever its name is like',
    async (name) => {
      expect(await read([folderWith({ [name]: document })])).toEqual(clean);
    },
  );

  test.each([
    ['empty.json', ''],
    ['cut.txt', text.slice(0, 300)],
    ['text-output.txt', 'LAUNCHTEMPLATEVERSIONS\t2026-12-01T12:00:00Z\tlt-01\n'],
    ['query.json', versions[0]],
  ])('%s is broken input, and stops the scan', async (name, content) => {
    await expect(read([folderWith({ 'versions.json': document, [name]: content })])).rejects.toThrow(name);
  });

  test('a folder without input is refused', async () => {
    await expect(read([folderWith()])).rejects.toThrow('There is no saved output');
    await expect(read([folderWith({ 'list.json': { clusters: [] } })])).rejects.toThrow(/no records in .*list.json/);
  });
});

describe('loose updates', () => {
  const described = (name) => ({ nodegroup: nodegroup(name).Nodegroups[0].nodegroup });
  const update = versionUpdate(NOW, 'workers', 2);

  test('belong to the node group in their folder', async () => {
    const files = { 'a/group.json': described('prod/a'), 'b/group.json': described('prod/b'), 'b/1.json': { update } };
    expect((await read([folderWith(files)])).nodegroups).toMatchObject([
      { name: 'prod/a', updates: [] },
      { name: 'prod/b', updates: [{ id: update.id }] },
    ]);
  });

  test('are refused beside two node groups', async () => {
    const files = { 'a.json': described('prod/a'), 'b.json': described('prod/b'), '1.json': { update } };
    await expect(read([folderWith(files)])).rejects.toThrow('Put each node group in a folder of its own');
  });

  test('are noted beside none', async () => {
    expect((await read([fileWith({ update })])).notes).toEqual([expect.stringContaining('could not be checked')]);
  });

  test('count as ended when saved both before and after their end', async () => {
    const files = { 'group.json': described('prod/a'), '1.json': { update } };
    const folder = folderWith({ ...files, '2.json': { update: { ...update, status: 'InProgress' } } });
    expect((await read([folder])).nodegroups[0].updates).toMatchObject([{ status: 'Successful' }]);
  });
});

test('a credential in a template name is masked when only its versions were saved', async () => {
  const key = ['AKIA', 'Q7RZ4KX2M9WD3PLT'].join('');
  const { LaunchTemplates, LaunchTemplateVersions } = template(`web-${key}`);
  for (const saved of [{ LaunchTemplates }, { LaunchTemplateVersions }]) {
    const [{ name }] = (await read([fileWith(saved)])).templates;
    expect(name).toMatch(/^web-\[masked /);
  }
});
