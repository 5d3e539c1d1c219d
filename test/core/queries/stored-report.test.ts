import { storedReport } from '../../../core/queries/stored-report';
import { DAY } from '../../../core/util/time';
import { now, scanOf, tracked } from '../../cli/stored';
import { ACCOUNT, REGION } from '../../support/records';

const tableWith = (...findings) => ({ account: ACCOUNT, region: REGION, findings, scans: [scanOf(REGION)] });

test.each([[{ since: now - 7 * DAY }], [{ owner: ['payments'] }]])(
  'the filter %j does not show a finding as resolved that another deployment has open',
  (filters) => {
    const resolved = tableWith(tracked('web', { opened: 30, resolved: 2, owner: 'payments' }));
    const open = tableWith(tracked('web', { opened: 30, owner: 'search' }));
    expect(storedReport([resolved, open], [], filters, now).findings).toEqual([]);
  },
);
