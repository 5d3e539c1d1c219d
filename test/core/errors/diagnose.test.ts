import { diagnose, KNOWN_ERRORS } from '../../../core/errors/diagnose';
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

test('a type that a zone lacks is routine for a fleet, and a wrong setting for a group', () => {
  const failure = { code: 'Unsupported', message: 'Your requested instance type (m7i.large) is not supported in it.' };
  expect([diagnose(failure, 'CreateFleet').class, diagnose(failure).class]).toEqual(['capacity', 'setting']);
});
