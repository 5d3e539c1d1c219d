import { toSnapshot } from '../../../adapters/saved/snapshot';
import { FILTERED, LEFT_OUT, NOT_GIVEN, sampled, WHOLE } from '../../../core/model/read';
import { DAY, HOUR } from '../../../core/util/time';
import { inventoryOf } from '../../support/judge';
import { NOW } from '../../support/records';
import { variedAccount } from '../../support/varied-account';

/** With what only a live scan knows. */
async function scanned() {
  const inventory = await inventoryOf(variedAccount());
  const [web] = inventory.groups;
  const launches = [{ name: 'web', version: '1', place: 'direct' }];
  web.setups = [{ firstSeenAt: NOW - DAY, lastSeenAt: NOW, launches, runs: launches, subnets: web.subnets }];
  web.refreshes[1].firstSeenAt = NOW - HOUR;
  inventory.securityGroups[0].isGone = true;
  inventory.reads.images = { ...FILTERED, byKey: { 'ami-0arm': WHOLE } };
  inventory.reads.events = { ...WHOLE, byKey: { ListUpdates: sampled(NOW - HOUR) } };
  inventory.reads.keyPairs = LEFT_OUT;
  inventory.keyPairs = [];
  return inventory;
}

const withoutTemplates = (inventory) => ({ ...inventory, templates: undefined });

test('a snapshot gives back the inventory that it was made from', async () => {
  const inventory = await scanned();
  expect(withoutTemplates(await inventoryOf(toSnapshot(inventory)))).toEqual(withoutTemplates(inventory));
});

test('a snapshot of format 3 opens whole', async () => {
  const opened = await inventoryOf(require('../../stored/snapshots/format-3.json'));
  expect(withoutTemplates(opened)).toEqual(withoutTemplates(await scanned()));
  expect(opened.templates).toMatchObject([{ name: 'web', versions: [{ number: 1 }, { number: 2 }], read: WHOLE }]);
});

const ADDED_SINCE_FORMAT_2 =
  /^(labels|healthCheckType|gracePeriodSeconds|isProtected|(protected|standby)Instances|instancesLeft|statusReason|instanceId|requestHash)$/;

test('a snapshot of format 2 opens whole', async () => {
  const opened = await inventoryOf(require('../../stored/snapshots/format-2.json'));
  const expected = await scanned();
  // That format did not save instances, or whether a fleet that is not maintained was still open.
  expected.reads.instances = NOT_GIVEN;
  expected.spotFleets[1].isOpen = true;
  expected.activities = expected.activities.filter(({ kind }) => kind === 'launch');
  for (const instance of expected.groups[0].instances) instance.id = undefined;
  expected.computeEnvironments[0].state = undefined;
  const lacking = (key, value) => (ADDED_SINCE_FORMAT_2.test(key) ? undefined : value);
  expect(withoutTemplates(opened)).toEqual(JSON.parse(JSON.stringify(withoutTemplates(expected), lacking)));
  expect(opened.templates).toMatchObject([{ name: 'web', versions: [{ number: 1 }, { number: 2 }], read: WHOLE }]);
});

test('format 1 lacks the later sources, and does not say which images a mixed policy launches', async () => {
  const { snapshot } = require('../../stored/format-1.json');
  const LaunchTemplate = { LaunchTemplateSpecification: { LaunchTemplateName: 'web' }, Overrides: [] };
  const AutoScalingGroups = [{ AutoScalingGroupName: 'mixed', MixedInstancesPolicy: { LaunchTemplate } }];
  const { reads, groups } = await inventoryOf({ ...snapshot, AutoScalingGroups, InstanceRefreshes: [] });
  expect(reads).toMatchObject({ groups: WHOLE, activities: NOT_GIVEN, images: NOT_GIVEN, fleets: NOT_GIVEN });
  expect(groups).toMatchObject([{ references: [{ name: 'web' }], launchOptions: [], policy: undefined }]);
});

test('a later format is refused', async () => {
  await expect(inventoryOf({ ...variedAccount(), Snapshot: { format: 4 } })).rejects.toThrow(/from a newer ltaudit/);
});
