import { failure, safeMessage } from '../../../../adapters/sources/common/values';
import { eventRecord } from '../../../../adapters/sources/events/record';
import { nodegroupRecord } from '../../../../adapters/sources/nodegroups/record';
import { refreshRecord } from '../../../../adapters/sources/refreshes/record';
import { updateRecord } from '../../../../adapters/sources/updates/record';
import { base64, event, group, NOW, nodegroup, update } from '../../../support/records';

const SCRIPT = `#!/bin/sh\nexport PASS='hunter2' for "all"\necho hunter2`;

test.each([
  [`Value (${base64(SCRIPT)}) for parameter userData is invalid.`, 'Value [hidden] for parameter userData is invalid.'],
  [
    `Value '${SCRIPT}' at 'userData' failed to satisfy constraint`,
    "Value [hidden] at 'userData' failed to satisfy constraint",
  ],
  [`The user data "${SCRIPT}" is too long.`, 'The user data [hidden] is too long.'],
  [`Invalid BASE64 encoding of user data: ${SCRIPT}`, 'Invalid BASE64 encoding of user data: [hidden]'],
  ['Bad UserData=PASS=hunter2', 'Bad UserData=[hidden]'],
  [`User data is not MIME. Got ${SCRIPT}`, 'User data is not MIME. Got [hidden]'],
  [`Could not decode user-data ${base64(SCRIPT)}`, 'Could not decode user-data [hidden]'],
  [`Could not decode ${base64(SCRIPT.repeat(3))}`, 'Could not decode [hidden]'],
])('hides the echo in %j', (message, expected) => {
  expect(safeMessage(message)).toBe(expected);
});

test('hides it when only the code speaks of user data', () => {
  expect(failure('InvalidUserData.Malformed', "Cannot parse 'PASS=hunter2'").message).toBe('Cannot parse [hidden]');
});

test.each([
  'User data is limited to 16384 bytes',
  "The security group 'sg-01' does not exist in VPC 'vpc-01'",
  'User: arn:aws:sts::111122223333:assumed-role/ci/run is not authorized to perform: ec2:RunInstances',
])('keeps %j', (message) => {
  expect(safeMessage(message)).toBe(message);
});

test('gives one short line that cannot steer a terminal', () => {
  expect(safeMessage('one\r\ntwo\u001b[2J')).toBe('one two [2J');
  expect(safeMessage('word '.repeat(1000))).toHaveLength(500);
});

describe('every message from AWS is made safe', () => {
  const message = `Invalid user data: ${SCRIPT}`;
  const [described] = nodegroup('prod/web').Nodegroups;

  test.each([
    ['an event', eventRecord, event('CreateLaunchTemplate', NOW, { error: ['Bad', message] }).Events[0]],
    ['an update', updateRecord, { ...update(NOW, {}), errors: [{ errorMessage: message }] }],
    ['a health issue', nodegroupRecord, { ...described.nodegroup, health: { issues: [{ message }] } }],
    ['a refresh', refreshRecord, group('web', { refreshes: [{ at: NOW, reason: message }] }).InstanceRefreshes[0]],
  ])('in %s', (_, schema, record) => {
    expect(JSON.stringify(schema.parse(record))).toContain('"Invalid user data: [hidden]"');
  });
});
