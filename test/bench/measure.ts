import { join } from 'node:path';
import { MINUTE } from '../../core/util/time';

/** The default rates, in calls a second. */
const RATES = { ec2: 5, eks: 5, autoscaling: 2, cloudtrail: 0.5, batch: 1 };
const AUDITED = Object.keys(RATES);
/** What is read to tell whether groups can launch, and who else uses a template. */
const LAUNCH_READS =
  /^Describe(Images|KeyPairs|SecurityGroups|ScalingActivities|Fleets|SpotFleetRequests|ComputeEnvironments)$/;
export const PERIOD = 15 * MINUTE;

/** DynamoDB bills a write by the started KB of the item, and again in the index for an item that has its key. */
function writeUnits(calls): number {
  const items = calls.flatMap(({ action, params }) =>
    action === 'BatchWriteItem'
      ? Object.values(params.RequestItems)
          .flat()
          .map(({ PutRequest }) => PutRequest?.Item ?? {})
      : /^(Put|Delete)Item$/.test(action)
        ? [{}]
        : [],
  );
  const sizeOf = (item) => (item.bytes ? (item.bytes.B.length * 3) / 4 + 100 : JSON.stringify(item).length);
  return items.reduce((sum, item) => sum + Math.ceil(sizeOf(item) / 1024) * (item.status ? 2 : 1), 0);
}

/** The environment that makes a process report what it used. */
export const MEASURED = { NODE_OPTIONS: `--require ${JSON.stringify(join(__dirname, 'usage.js'))}` };

export const usedBy = (stderr: string) => JSON.parse(/^Used: (.*)$/m.exec(stderr)[1]);

/** What one process cost, which `run` must start with `MEASURED`. The server is this process, and is not counted. */
export async function measure(aws, run) {
  aws.calls.length = 0;
  const { code, stderr, stdout } = await run();
  if (code !== 0) throw new Error(`The run ended with ${code}:\n${stderr.slice(-2000)}${stdout.slice(-2000)}`);
  const callsTo = (...services) => aws.calls.filter(({ service }) => services.includes(service)).length;
  return {
    ...usedBy(stderr),
    launchCalls: aws.calls.filter(({ action }) => LAUNCH_READS.test(action)).length,
    fleetLookups: aws.calls.filter(({ params }) => params.LookupAttributes?.[0]?.AttributeValue === 'CreateFleet')
      .length,
    activityPages: aws.calls.filter(({ action }) => action === 'DescribeScalingActivities').length,
    ec2Calls: callsTo('ec2'),
    auditedCalls: callsTo(...AUDITED),
    /** How long the slowest service's calls take at the default rates. */
    pacedSeconds: Math.max(...AUDITED.map((service) => (1.05 * callsTo(service)) / RATES[service])),
    writeUnits: writeUnits(aws.calls),
    output: stdout + stderr,
  };
}

export const mean = (runs, key) => runs.reduce((sum, run) => sum + run[key], 0) / runs.length;
export const most = (runs, key) => Math.max(...runs.map((run) => run[key]));
