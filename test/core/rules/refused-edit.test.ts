import { DAY, HOUR, MINUTE } from '../../../core/util/time';
import { event, every, group, nodegroup, nodegroupEvent, template, templateId } from '../../support/records';
import { groupUpdate } from '../../support/troubles';
import { ago, judgeBy } from './builders';

const { finding, severity } = judgeBy('refused-edit');
const web = [template('web'), group('web', { uses: ['web', 1] })];
const refused = (at: number, error = ['NextYearsError', 'That is not how it goes.']) =>
  groupUpdate('web', at, { placementGroup: 'rack' }, { error });

test.each([
  ['15 minutes ago', refused(ago(15 * MINUTE)), 'low'],
  ['14 minutes ago', refused(ago(14 * MINUTE)), undefined],
  ['over 7 days ago', refused(ago(7 * DAY + MINUTE)), undefined],
  ['before a call that worked', [refused(ago(HOUR)), groupUpdate('web', ago(MINUTE))], undefined],
  ['three times', every(HOUR, 3, ago(HOUR)).map((at) => refused(at)), 'low'],
  ['in a loop that has stopped', every(MINUTE, 40, ago(DAY)).map((at) => refused(at)), undefined],
  ['as throttled', refused(ago(HOUR), ['Throttling', 'Rate exceeded']), undefined],
  ['as busy', refused(ago(HOUR), ['ScalingActivityInProgressFault', 'Wait.']), undefined],
  ['as changing nothing', refused(ago(HOUR), ['InvalidParameterException', 'No changes needed.']), undefined],
  ['by a fault of AWS', refused(ago(HOUR), ['InternalFailure', 'Sorry.']), undefined],
])('an edit that was refused %s', async (_, calls, expected) => {
  expect(await severity([web, calls])).toBe(expected);
});

test('an error that ltaudit does not know is quoted', async () => {
  const { evidence, fix } = await finding([web, refused(ago(HOUR))]);
  expect(evidence).toMatchObject({ errorCode: 'NextYearsError', templateId: templateId('web'), version: 1 });
  expect(fix).toContain('"That is not how it goes."');
});

test.each([
  ['does not exist', []],
  ['was created again since', group('web', { at: ago(MINUTE) })],
])('a group that %s gets no finding', async (_, parts) => {
  expect(await severity([parts, refused(ago(HOUR))])).toBeUndefined();
});

test.each([
  ['DeleteAutoScalingGroup', undefined],
  ['SetDesiredCapacity', undefined],
  ['PutScalingPolicy', 'low'],
])('a refused %s', async (action, expected) => {
  const call = event(action, ago(HOUR), {
    request: { autoScalingGroupName: 'web' },
    error: ['ValidationError', 'No.'],
  });
  expect(await severity([web, call])).toBe(expected);
});

test.each([
  ['InvalidParameterException', 'medium'],
  ['InvalidRequestException', 'low'],
])('ACK after %s', async (code, expected) => {
  const options = { agent: 'aws-controllers-k8s/eks.services.k8s.aws-1.9.0', error: [code, 'No.'] };
  const call = nodegroupEvent('UpdateNodegroupConfig', 'prod/web', ago(HOUR), options);
  expect(await severity([nodegroup('prod/web'), call])).toBe(expected);
});
