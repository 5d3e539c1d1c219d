import { eventRecord } from '../../../../adapters/sources/events/record';
import { iso } from '../../../../core/util/time';
import { NOW, roleArn, session } from '../../../support/records';

const read = (eventName, members = {}) =>
  eventRecord.parse({ CloudTrailEvent: JSON.stringify({ eventID: 'e1', eventTime: iso(NOW), eventName, ...members }) });
const WRITE = 'CreateLaunchTemplateVersion';
const SCALING = { eventSource: 'autoscaling.amazonaws.com' };
const asking = (requestParameters) => ({ requestParameters });

test.each([
  [WRITE, asking({ [`${WRITE}Request`]: { LaunchTemplateId: 'lt-1' } }), { type: 'launch-template', id: 'lt-1' }],
  [WRITE, asking({ [`${WRITE}Request`]: { LaunchTemplateName: 'web' } }), { type: 'launch-template', name: 'web' }],
  [WRITE, asking({ launchTemplateId: 'lt-1' }), { type: 'launch-template', id: 'lt-1' }],
  [WRITE, asking(null), { type: 'launch-template' }],
  ['UpdateNodegroupConfig', asking({ name: 'prod', nodegroupName: 'web' }), { type: 'nodegroup', name: 'prod/web' }],
  ['CreateNodegroup', asking({ clusterName: 'prod', nodegroupName: 'web' }), { type: 'nodegroup', name: 'prod/web' }],
  ['CreateAutoScalingGroup', asking({ AutoScalingGroupName: 'web' }), { type: 'auto-scaling-group', name: 'web' }],
])('%s with %j names %j', (action, members, subject) => {
  expect(read(action, members).subject).toEqual(subject);
});

test('the response gives the id and the version that was made, and no launch data is kept', () => {
  const launchTemplateVersion = { launchTemplateId: 'lt-1', versionNumber: 7, launchTemplateData: { userData: 'x9z' } };
  const event = read(WRITE, {
    requestParameters: { [`${WRITE}Request`]: { LaunchTemplateName: 'web', LaunchTemplateData: { UserData: 'x9z' } } },
    responseElements: { [`${WRITE}Response`]: { launchTemplateVersion } },
  });
  expect(event).toMatchObject({ id: 'e1', at: NOW, subject: { id: 'lt-1', name: 'web' }, version: '7' });
  expect(JSON.stringify(event)).not.toContain('x9z');
});

test.each([
  [{ launchTemplate: { version: '$Latest' } }, '$Latest', undefined],
  [{ launchTemplate: { id: 'lt-1' } }, '$Default', undefined],
  [{ launchTemplate: { version: 3 }, version: '1.32' }, '3', true],
  [{ releaseVersion: '1.32.0-20261120' }, undefined, true],
])('the request %j asks for version %s', (request, version, asksForRelease) => {
  expect(read('UpdateNodegroupVersion', asking(request))).toMatchObject({ version, asksForRelease });
});

test.each([
  [
    { errorCode: 'Client.Invalid', errorMessage: 'No.' },
    { code: 'Client.Invalid', message: 'No.' },
  ],
  [
    { errorCode: 'Invalid', responseElements: { message: 'No.' } },
    { code: 'Invalid', message: 'No.' },
  ],
  [{ responseElements: { errorCode: 'Invalid', errorMessage: 'No.' } }, { code: 'Invalid', message: 'No.' }],
  [{ responseElements: { message: 'Done.' } }, undefined],
])('the failure in %j', (members, failure) => {
  expect(read(WRITE, members).failure).toEqual(failure);
});

test.each([
  [{ arn: session('ci') }, roleArn('ci')],
  [{ arn: session('ci'), sessionContext: { sessionIssuer: { arn: roleArn('teams/ci') } } }, roleArn('teams/ci')],
  [{ invokedBy: 'eks-nodegroup.amazonaws.com' }, undefined],
])('the principal of %j', (userIdentity, principal) => {
  expect(read(WRITE, { userIdentity }).principal).toBe(principal);
});

test.each([
  ['a read', 'DescribeLaunchTemplates', {}, false],
  ['a failed read', 'DescribeLaunchTemplates', { errorCode: 'Client.UnauthorizedOperation' }, false],
  ['a throttled read', 'DescribeLaunchTemplates', { errorCode: 'Client.RequestLimitExceeded' }, true],
  ['a dry run', WRITE, { errorCode: 'Client.DryRunOperation' }, false],
  ['a denied dry run', WRITE, { errorCode: 'Denied', ...asking({ [`${WRITE}Request`]: { DryRun: true } }) }, false],
  ['a write that says it is no dry run', WRITE, asking({ DryRun: false }), true],
  ['a throttle of another API', 'RunInstances', { errorCode: 'Client.RequestLimitExceeded' }, false],
  ["a group's policy", 'PutScalingPolicy', { ...SCALING, ...asking({ autoScalingGroupName: 'web' }) }, true],
  ["a table's policy", 'PutScalingPolicy', { ...SCALING, ...asking({ serviceNamespace: 'dynamodb' }) }, false],
  ["an instance's hook", 'CompleteLifecycleAction', { ...SCALING, errorCode: 'ValidationError' }, false],
  ['a throttled hook', 'CompleteLifecycleAction', { ...SCALING, errorCode: 'Throttling' }, true],
  ['a call by ltaudit', 'ListNodegroups', { errorCode: 'Throttling', userAgent: 'aws-sdk-js/3 app/ltaudit' }, false],
  ['a call by a look-alike', 'ListNodegroups', { errorCode: 'Throttling', userAgent: 'defaultauditor/1' }, true],
])('whether %s is kept', (_, action, members, isKept) => {
  expect(read(action, members) !== undefined).toBe(isKept);
});

test('the outer record stands in for what the payload lacks', () => {
  const outer = { EventId: 'e2', EventName: WRITE, EventTime: new Date(NOW), CloudTrailEvent: '{}' };
  expect(eventRecord.parse(outer)).toMatchObject({ id: 'e2', action: WRITE, at: NOW });
});

test('a broken payload is refused without being quoted', () => {
  const { error } = eventRecord.safeParse({ CloudTrailEvent: '{"userData": x9z' });
  expect(error.issues.map(({ message }) => message)).toEqual(['Expected the event as JSON text']);
});
