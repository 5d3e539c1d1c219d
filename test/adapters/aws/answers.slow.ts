import { SCANNED_SOURCES, SOURCES } from '../../../core/model/sources';
import { MINUTE } from '../../../core/util/time';
import { HOLLOW_ANSWERS } from '../../support/aws/faults';
import { findingsOf } from '../../support/judge';
import { auditOf, callsTo, mapStore, serve } from '../../support/live';
import { NOW } from '../../support/records';
import { variedAccount } from '../../support/varied-account';

const READS = SCANNED_SOURCES.flatMap((source) => SOURCES[source].actions);
const UNPAGED = /DescribeKeyPairs|DescribeNodegroup|DescribeUpdate/;

/** With this fault on one action, a scan has that gap and no untrue finding, and leaves nothing wrong in memory. */
async function expectGap(action: string, fault: string) {
  const [aws, store] = [await serve(variedAccount()), mapStore()];
  const truth = await findingsOf(variedAccount());
  const [, name] = action.split(':');
  // A reader that goes round for ever must fail the test, and not hang it.
  aws.intercept = (call) => (call.action === name && callsTo(aws, name).length < 100 ? fault : undefined);
  const { findings, gaps } = await auditOf(aws, { store });
  expect(gaps).toMatchObject([{ action, reason: 'failed' }]);
  expect(callsTo(aws, name).length).toBeLessThan(100);
  expect(truth.map(({ id }) => id)).toEqual(expect.arrayContaining(findings.map(({ id }) => id)));

  aws.intercept = undefined;
  const next = await auditOf(aws, { store, now: NOW + MINUTE });
  const afresh = await auditOf(aws, { now: NOW + MINUTE });
  const contents = ({ inventory }) => ({
    ...inventory,
    groups: inventory.groups.map(({ name, refreshes }) => [name, refreshes.length]),
  });
  expect(contents(next)).toEqual(contents(afresh));
}

describe.each(Object.keys(HOLLOW_ANSWERS))('an answer with %s', (fault) => {
  test.each(READS)('is a failed read of %s', (action) => expectGap(action, fault));
});

// A group's attempts are read only back to one that worked, which is on the first page.
test.each(READS.filter((action) => !UNPAGED.test(action) && !action.includes('Activities')))(
  'page tokens that come round again are a failed read of %s',
  (action) => expectGap(action, 'circling'),
);
