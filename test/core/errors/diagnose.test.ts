import { diagnose, isThrottle, KNOWN_ERRORS } from '../../../core/errors/diagnose';
import { EXAMPLES } from './examples';

test.each(EXAMPLES.map(([kind, code, message, action]) => ({ kind, code, message, action })))(
  '$kind is the first row that matches "$code $message"',
  ({ kind, code, message, action }) => {
    expect(diagnose({ code, message }, action)?.kind).toBe(kind);
  },
);

test('every row has an example and a public source', () => {
  expect(new Set(EXAMPLES.map(([kind]) => kind))).toEqual(new Set(KNOWN_ERRORS.map(({ kind }) => kind)));
  const isPublic = /( documentation, \S+|^[\w-]+\/[\w-]+(#\d+|, \S+))$/;
  expect(KNOWN_ERRORS.filter(({ source }) => !isPublic.test(source))).toEqual([]);
});

test.each([
  ['an unknown message', { message: 'The request is not one that can be served.' }, undefined],
  ['a name that looks like a cause', { message: "The widget 'kms-subnet-quota' is odd." }, undefined],
  ['a request that only mentions a subnet', { message: 'The subnet list has a duplicate.' }, 'UpdateAutoScalingGroup'],
])('%s is not diagnosed', (_, failure, action) => {
  expect(diagnose(failure, action)).toBeUndefined();
});

test.each([
  ["the caller's role", 'arn:aws:sts::111122223333:assumed-role/KMSAdmin/ci', 'on resource: *'],
  ["the caller's session", 'arn:aws:sts::111122223333:assumed-role/ci/InstanceLimitWatcher', 'on resource: *'],
  ['the resource', 'ci', 'on resource: arn:aws:eks:us-east-1:111122223333:nodegroup/prod/pod-evictor/1'],
  ['the encoded details', 'ci', 'Encoded authorization failure message: x3Q-KMS_b7'],
])('letters in %s do not make a denied call something else', (_, caller, rest) => {
  const message = `User: ${caller} is not authorized to perform: eks:UpdateNodegroupVersion ${rest}`;
  expect(diagnose({ code: 'AccessDenied', message }, 'UpdateNodegroupVersion').kind).toBe('denied');
});

describe.each(['mimecast', 'pod-evictor', 'KMSProxy', 'architecture-review', 'quota-watch', 'subnet-checks'])(
  'the name %s is not taken for a cause',
  (name) => {
    test.each([
      [`The specified launch template, with template name ${name}, does not exist.`, 'template'],
      [
        `Value (${name}) for parameter iamInstanceProfile.name is invalid. Invalid IAM Instance Profile name`,
        'profile',
      ],
      [`No node group found for name: ${name}.`, undefined],
      [`AutoScalingGroup name not found - no such group: ${name}`, undefined],
      [`Group ${name} not found`, undefined],
    ])('in "%s"', (message, kind) => {
      expect(diagnose({ message })?.kind).toBe(kind);
    });
  },
);

test('a name does not make a refused call a throttled one', () => {
  const message = "The scaling policy 'too many requests' has no metric.";
  expect(isThrottle({ code: 'ValidationError', message })).toBe(false);
  expect(isThrottle({ code: 'BadRequestException', message: 'Too many requests' })).toBe(true);
});

test('a type that a zone lacks is routine for a fleet, and a wrong setting for a group', () => {
  const failure = { code: 'Unsupported', message: 'Your requested instance type (m7i.large) is not supported in it.' };
  expect([diagnose(failure, 'CreateFleet').class, diagnose(failure).class]).toEqual(['capacity', 'setting']);
});
