import { readActions } from '../../../adapters/config/shipped';
import { FAILED, FILTERED, WHOLE } from '../../../core/model/read';
import { ltaudit } from '../../support/cli';
import { inventoryOf } from '../../support/judge';
import { auditOf, callsTo, serve } from '../../support/live';
import { account, fleet, taggedInstance, template, templateId } from '../../support/records';
import { folderWith, read } from '../saved/folder';

const world = () => account(template('web'), taggedInstance('i-01', ['web', 1]), taggedInstance('i-02', ['web', 7]));
const snapshot = ({ endpoint }) => ltaudit(['snapshot', '--output', '-', '--max-rate', '1000'], { endpoint });

test("a snapshot holds each instance's version, though its two tags come on different pages", async () => {
  const { stdout } = await snapshot(await serve(world(), { pageSize: 1 }));
  expect(await inventoryOf(JSON.parse(stdout))).toMatchObject({
    instances: [
      { id: 'i-01', templateId: templateId('web'), version: '1' },
      { id: 'i-02', templateId: templateId('web'), version: '7' },
    ],
    reads: { instances: WHOLE },
  });
});

test('a snapshot that may not read the tags is complete, and says that they are missing', async () => {
  const aws = await serve(world());
  aws.intercept = ({ action }) => (action === 'DescribeTags' ? 'denied' : undefined);
  const { code, stdout, stderr } = await snapshot(aws);
  expect([code, stderr]).toEqual([0, expect.stringContaining('ec2:DescribeTags was denied')]);
  expect(await inventoryOf(JSON.parse(stdout))).toMatchObject({ gaps: [], reads: { instances: FAILED } });
});

test('a scan neither reads nor misses them, and its role may not read them', async () => {
  const aws = await serve(world());
  expect((await auditOf(aws)).unread).toEqual([]);
  expect(callsTo(aws, 'DescribeTags')).toEqual([]);
  expect(readActions([])).not.toContain('ec2:DescribeTags');
});

test("other commands' tags are not taken for them", async () => {
  const files = { 'web.json': template('web'), 'role.json': { Tags: [{ Key: 'team', Value: 'data' }] } };
  expect((await read([folderWith(files)])).reads.instances.extent).toBe('none');
  const withTags = folderWith({ ...files, 'tags.json': taggedInstance('i-01', ['web', 1]) });
  expect((await read([withTags])).reads.instances).toEqual(FILTERED);
});

test.each([
  [{ type: 'maintain' }, { isOpen: true, isMaintained: true }],
  [{ type: 'request' }, { isOpen: true, isMaintained: false }],
  [{ type: 'instant' }, { isOpen: false, isMaintained: false }],
  [
    { type: 'request', state: 'deleted' },
    { isOpen: false, isMaintained: false },
  ],
])('a fleet with %j is %j', async (options, expected) => {
  const { fleets } = await inventoryOf(account(fleet('fleet-1', { uses: ['web', 1], ...options })));
  expect(fleets).toMatchObject([expected]);
});
