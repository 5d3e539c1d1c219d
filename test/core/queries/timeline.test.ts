import { parseSettings } from '../../../adapters/config/file';
import { evaluate } from '../../../core/evaluate';
import { MINUTE } from '../../../core/util/time';
import { inventoryOf } from '../../support/judge';
import { account, every, NOW, template } from '../../support/records';
import { noops } from '../rules/builders';

test("a timeline has the pace that its loop's finding gives, though the loop has slowed down", async () => {
  const times = [...every(MINUTE, 300, NOW - 200 * MINUTE), ...every(5 * MINUTE, 40)];
  const { sightings } = evaluate(await inventoryOf(account(template('web', noops(times)))), parseSettings({}));
  const { finding, timeline } = sightings.find((sighting) => sighting.finding.rule === 'version-loop');
  expect([finding.evidence.perDay, timeline.perDay]).toEqual([1440, 1440]);
});
