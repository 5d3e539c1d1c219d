import { FindingStore } from '../../adapters/store/findings';
import { described, TABLE } from '../support/deployment';
import { TARGET, tableIn } from '../support/live';
import { account, REGION } from '../support/records';
import { parsed, refused, serving } from './run';
import { scanOf, tracked } from './stored';

const FIXED = '/ltaudit/deployment';
const other = (stack: string) => described({ stack, table: `table-of-${stack}` });

let aws;
beforeAll(async () => {
  aws = await serving(account(), { table: TABLE });
  await new FindingStore(tableIn(aws), TARGET, 400).save([tracked('web')], scanOf(REGION));
});

function findings({ parameters, denied, args = [] }) {
  aws.parameters = () => parameters;
  aws.intercept = ({ service }) => (service === denied ? 'denied' : undefined);
  return aws.run(['findings', '--format', 'json', ...args]);
}

const many = Object.fromEntries(Array.from({ length: 12 }, (_, index) => [`${FIXED}/${index}`, other(`S${index}`)]));

test.each([
  ['its fixed parameter', { parameters: { [FIXED]: described() } }],
  ['a parameter beneath that', { parameters: { [`${FIXED}/Platform-Audit`]: described() } }],
  [
    '--stack among several',
    { parameters: { [FIXED]: other('A'), ...many, [`${FIXED}/z`]: described() }, args: ['--stack', 'StackSet-1'] },
  ],
  ['--table', { denied: 'ssm', args: ['--table', TABLE] }],
])('a deployment is found by %s', async (_, setUp) => {
  expect(parsed(await findings(setUp))).toMatchObject({ code: 0, findings: [{ resource: { name: 'web' } }] });
});

test.each([
  ['There is no deployment of ltaudit in 111122223333 us-east-2. Deploy it, or', {}],
  ['no deployment of ltaudit in stack Other', { parameters: many, args: ['--stack', 'Other'] }],
  ['ssm:GetParameter was denied', { denied: 'ssm' }],
  ['several deployments .*table-of-S11.* Pass --stack', { parameters: many }],
  ['needs a newer ltaudit', { parameters: { [FIXED]: described({ format: 2 }) } }],
  ['was edited', { parameters: { [FIXED]: 'not JSON' } }],
])('or the CLI says "%s"', async (words, setUp) => {
  expect(await findings(setUp)).toEqual(refused(words));
});
