import { findingsOf } from '../../support/judge';
import { account, group, nodegroup, template } from '../../support/records';
import { noops, OLD } from '../rules/builders';

const web = (tags?) => template('web', noops([OLD + 1]), { tags });
const lost = (tags?) => group('api', { uses: ['web', 9], tags });
const owners = async (parts, config = {}) =>
  Object.fromEntries((await findingsOf(account(parts), config)).map(({ resource, owner }) => [resource.name, owner]));

test.each([
  ['no tag', [web(), lost()], { web: undefined, api: undefined }],
  ['its own tag first', [web({ team: 'a' }), lost({ owner: 'b' })], { web: 'a', api: 'b' }],
  ["its template's", [web({ Owner: 'a' }), lost()], { web: 'a', api: 'a' }],
  ['that of a group that uses it', [web(), lost({ TEAM: 'b' })], { web: 'b', api: 'b' }],
  [
    'that of a node group that uses it',
    [web(), nodegroup('prod/a', { uses: ['web', 1], tags: { team: 'c' } })],
    { web: 'c' },
  ],
  ['the first of the owner tags', [web({ team: 'a', owner: 'b' })], { web: 'b' }],
  ['no blank tag', [web({ owner: ' ', team: 'a ' })], { web: 'a' }],
])('the owner comes from %s', async (_, parts, expected) => {
  expect(await owners(parts)).toEqual(expected);
});

test('the owner tags are a setting', async () => {
  expect(await owners([web({ owner: 'a', squad: 'b' })], { ownerTags: ['Squad'] })).toEqual({ web: 'b' });
});
