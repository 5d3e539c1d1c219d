import { AutoScaling } from '@aws-sdk/client-auto-scaling';
import { CloudTrail } from '@aws-sdk/client-cloudtrail';
import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { EC2, paginateDescribeLaunchTemplateVersions, ResponseLaunchTemplateData$ } from '@aws-sdk/client-ec2';
import { EKS } from '@aws-sdk/client-eks';
import { SecretsManager } from '@aws-sdk/client-secrets-manager';
import { SecurityHub } from '@aws-sdk/client-securityhub';
import { SNS } from '@aws-sdk/client-sns';
import { STS } from '@aws-sdk/client-sts';
import { MINUTE } from '../../../core/util/time';
import {
  account,
  every,
  group,
  NOW,
  nodegroup,
  REGION,
  template,
  templateId,
  version,
  versionEvent,
  versionUpdate,
} from '../records';
import { startAws } from '.';

let aws;
afterEach(() => aws.close());

const client = (Client, config = {}) =>
  new Client({ endpoint: aws.endpoint, region: REGION, maxAttempts: 1, ...config });
const failure = (call) => call.then(null, (error) => `${error.name} ${error.$metadata?.httpStatusCode}`);
const web = { LaunchTemplateId: templateId('web') };
const times = every(MINUTE, 7);
const writes = times.map((at) => ({ at }));
const numbers = ({ LaunchTemplateVersions }) => LaunchTemplateVersions.map(({ VersionNumber }) => VersionNumber);

/** A value with every member that an SDK schema has, and two items in each list. */
function filled(schema) {
  if (typeof schema === 'function') return filled(schema());
  if (typeof schema === 'number') return { 0: ' a<b>&amp;"é\r\n', 1: 0, 2: false, 4: new Date(NOW) }[schema];
  if (schema.length === 2) return filled(schema[0]);
  if (schema[0] === 1) return [filled(schema[4]), filled(schema[4])];
  return schema[0] === 3 ? Object.fromEntries(schema[4].map((name, at) => [name, filled(schema[5][at])])) : 'text';
}

test.each([
  ['every field', filled(ResponseLaunchTemplateData$)],
  ['empty values', { BlockDeviceMappings: [{ NoDevice: '' }, {}], SecurityGroupIds: [], Placement: {} }],
])('launch data with %s reaches the SDK as it is', async (_, data) => {
  aws = await startAws(account(template('web', [{ at: NOW, data }])));
  const { LaunchTemplateVersions } = await client(EC2).describeLaunchTemplateVersions(web);
  expect(LaunchTemplateVersions[0].LaunchTemplateData).toEqual(data);
});

test('a member that the SDK does not know is on the wire', async () => {
  aws = await startAws(account(template('web', [{ at: NOW, data: { NewOptions: { Modes: ['on'] } } }])));
  const response = await fetch(aws.endpoint, {
    method: 'POST',
    headers: { authorization: `AWS4-HMAC-SHA256 Credential=test/20261201/${REGION}/ec2/aws4_request` },
    body: 'Action=DescribeLaunchTemplateVersions&LaunchTemplateName=web',
  });
  expect(await response.text()).toContain('<newOptions><modes><item>on</item></modes></newOptions>');
});

test.each(['newest', 'oldest', 'shuffled'])('pages in %s order lose nothing while the data changes', async (order) => {
  aws = await startAws(account(template('web', writes)), { order, pageSize: 2 });
  const seen = [];
  for await (const page of paginateDescribeLaunchTemplateVersions({ client: client(EC2) }, { ...web })) {
    seen.push(...numbers(page));
    const versions = aws.account.LaunchTemplateVersions;
    versions.splice(0, versions.length, ...versions.filter(({ VersionNumber }) => !seen.includes(VersionNumber)));
  }
  expect(seen.toSorted()).toEqual([1, 2, 3, 4, 5, 6, 7]);
  expect(aws.calls).toHaveLength(4);
});

test('versions are chosen by bounds and aliases, and bad requests are refused', async () => {
  aws = await startAws(account(template('web', writes), template('db')), { bounds: 'exclusive' });
  const read = (input) => client(EC2).describeLaunchTemplateVersions(input);
  aws.account.LaunchTemplateVersions.push(version('web', { number: 8, at: NOW }));
  expect(numbers(await read({ ...web, MinVersion: '2', MaxVersion: '5' }))).toEqual([4, 3]);
  expect(numbers(await read({ Versions: ['$Latest', '$Default'] }))).toEqual([8, 1, 1, 1]);
  expect(aws.calls[1]).toMatchObject({ service: 'ec2', region: REGION, params: { Versions: ['$Latest', '$Default'] } });
  expect(await failure(read({ ...web, Versions: ['9'] }))).toBe('InvalidLaunchTemplateId.VersionNotFound 400');
  expect(await failure(read({ ...web, MaxResults: 201 }))).toBe('InvalidParameterValue 400');
  expect(await failure(read({ ...web, NextToken: 'junk' }))).toBe('InvalidPaginationToken 400');
  expect(await failure(client(EC2).deleteLaunchTemplate(web))).toBe('InvalidAction 400');
});

test('node groups, groups and events come with their times', async () => {
  const updates = [versionUpdate(NOW, 'web', 2)];
  const events = times.map((at, index) => versionEvent('web', index + 1, at));
  aws = await startAws(account(nodegroup('prod/web', { updates }), group('db', { refreshes: [{ at: NOW }] }), events));
  const ask = { name: 'prod', nodegroupName: 'web' };
  const { updateIds } = await client(EKS).listUpdates(ask);
  const { update } = await client(EKS).describeUpdate({ ...ask, updateId: updateIds[0] });
  expect(update).toEqual({ ...updates[0], createdAt: new Date(NOW) });
  const { InstanceRefreshes } = await client(AutoScaling).describeInstanceRefreshes({ AutoScalingGroupName: 'db' });
  expect(InstanceRefreshes).toMatchObject([{ StartTime: new Date(NOW) }]);
  const [StartTime, EndTime] = [new Date(times[1]), new Date(times[2])];
  const { Events } = await client(CloudTrail).lookupEvents({ StartTime, EndTime });
  expect(Events.map(({ EventTime }) => EventTime)).toEqual([EndTime, StartTime]);
});

test('an assumed role is in its own account', async () => {
  aws = await startAws(account());
  const RoleArn = 'arn:aws:iam::444455556666:role/audit';
  const { Credentials } = await client(STS).assumeRole({ RoleArn, RoleSessionName: 'test' });
  const credentials = { accessKeyId: Credentials.AccessKeyId, secretAccessKey: Credentials.SecretAccessKey };
  expect(await client(STS, { credentials }).getCallerIdentity({})).toMatchObject({ Account: '444455556666' });
});

test('secrets and Security Hub follow what a test assigns', async () => {
  aws = await startAws(account());
  Object.assign(aws, {
    secrets: { hook: 'x' },
    rejectFinding: ({ Id }) => Id === 'b',
  });
  expect(await client(SecretsManager).getSecretValue({ SecretId: 'hook' })).toMatchObject({ SecretString: 'x' });
  const imported = await client(SecurityHub).batchImportFindings({ Findings: [{ Id: 'a' }, { Id: 'b' }] });
  expect(imported.FailedFindings).toMatchObject([{ Id: 'b' }]);
  expect(aws.securityHub).toEqual([{ region: REGION, finding: { Id: 'a' } }]);
});

test.each([
  [EC2, 'describeLaunchTemplates', 'RequestLimitExceeded 503', 'UnauthorizedOperation 403'],
  [EKS, 'listClusters', 'TooManyRequestsException 429', 'AccessDeniedException 403'],
  [AutoScaling, 'describeAutoScalingGroups', 'Throttling 400', 'AccessDenied 403'],
  [CloudTrail, 'lookupEvents', 'ThrottlingException 400', 'AccessDeniedException 400'],
])('faults take the shape of their service (%#)', async (Client, method, throttled, denied) => {
  aws = await startAws(account());
  const faults = ['throttle', 'denied', 'error', 'expired'];
  aws.intercept = async () => faults.shift();
  for (const expected of [throttled, denied, / 500$/, /Expired/]) {
    expect(await failure(client(Client)[method]({}))).toMatch(expected);
  }
  await client(Client)[method]({});
});

test.each([
  ['drop', 0],
  ['hang', 0],
  ['stall', 1],
  ['drop-after', 1],
])('a publish under %s fails, with %i delivered', async (fault, delivered) => {
  aws = await startAws(account());
  aws.intercept = () => {
    setTimeout(aws.close, 100);
    return fault;
  };
  await expect(client(SNS).publish({ TopicArn: 'topic', Message: 'hello' })).rejects.toThrow();
  expect(aws.published).toHaveLength(delivered);
});

test('the table keeps items, checks conditions and can leave some unprocessed', async () => {
  aws = await startAws(account(), { table: 'findings' });
  const items = ['a', 'b', 'c'].map((key) => ({ pk: { S: key }, sk: { S: key } }));
  aws.intercept = () => 'unprocessed';
  const RequestItems = { findings: items.map((Item) => ({ PutRequest: { Item } })) };
  const { UnprocessedItems } = await client(DynamoDB).batchWriteItem({ RequestItems });
  expect(UnprocessedItems.findings).toHaveLength(1);
  const put = { TableName: 'findings', Item: items[0], ConditionExpression: 'attribute_not_exists(pk)' };
  expect(await failure(client(DynamoDB).putItem(put))).toBe('ConditionalCheckFailedException 400');
  expect((await aws.items()).map(({ pk }) => pk).sort()).toEqual(['a', 'b']);
  expect(aws.calls).toHaveLength(2);
});
