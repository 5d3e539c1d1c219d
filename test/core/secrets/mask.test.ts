import fc from 'fast-check';
import { compareContent, differences } from '../../../core/launch/compare';
import { Digester } from '../../../core/launch/digester';
import { maskDeep, maskForComparing, maskSecrets } from '../../../core/secrets/mask';
import { digest } from '../launch/digest';
import { JOIN_TOKEN, noise, PASSWORD } from '../launch/user-data/samples';

const githubToken = (seed = '') => `ghp_${noise(36, seed)}`;

test.each([
  [githubToken(), 'Value (§) for parameter tag is invalid'],
  [`AKIA${noise(16).toUpperCase()}`, 'key §'],
  [PASSWORD, 'postgres://app:§@db.internal:5432/app'],
  [PASSWORD, '{"db_password":"§"}'],
  [JOIN_TOKEN, 'join with §'],
  [`eyJ${noise(20)}.${noise(30)}.${noise(30)}`, 'Bearer §'],
])('masks %#, once', (secret, text) => {
  for (const mask of [maskSecrets, maskForComparing]) {
    const masked = mask(text.replace('§', secret));
    expect(masked).toContain('[masked ');
    expect(masked).not.toContain(secret);
    expect(mask(masked)).toBe(masked);
  }
});

test.each([
  "The key pair 'deploy-2026' does not exist",
  "'kubernetes.io/cluster/prod' is not a valid tag key. Tag keys must match pattern ([0-9a-zA-Z\\\\-_+=,.@:]{1,255})",
  'Invalid key: kubernetes.io/role',
  'arn:aws:iam::111122223333:role/AWSServiceRoleForAmazonEKSNodegroup',
  'arn:aws:iam::111122223333:role/Stack-NodeInstanceRole1A2B3C4D-Xy7Zq9',
  'APN/1.0 HashiCorp/1.0 Terraform/1.9.5 (+https://www.terraform.io) terraform-provider-aws/5.70.0',
  'The security token included in the request is expired',
  'eks-workers-2ac9f1b0-7c1d-4f3e-9a55-0d1e2f3a4b5c',
])('leaves "%s" readable', (text) => {
  expect(maskSecrets(text)).toBe(text);
});

test("a tag's key can be all that gives a password away", () => {
  const tags = { db_password: PASSWORD, password_secret: 'prod/db/master', kms_key: 'alias/volumes', Name: PASSWORD };
  expect(maskDeep({ tags })).toEqual({ tags: { ...tags, db_password: '[masked password]' } });
  expect(maskDeep([{ Key: 'DB_PASSWORD', Value: PASSWORD }])).toEqual([
    { Key: 'DB_PASSWORD', Value: '[masked password]' },
  ]);
});

test('no token is left at any depth, and data without one is not copied', () =>
  fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 3 }), fc.nat(), (other, seed) => {
      const token = githubToken(String(seed));
      const masked = maskDeep({ other, list: [{ [token]: `see ${token}.` }] });
      expect(JSON.stringify(masked)).not.toContain(token);
      expect(masked.other).toBe(other);
    }),
    { seed: 3, numRuns: 50 },
  ));

describe.each([
  [
    'a tag value',
    (token) => ({ TagSpecifications: [{ ResourceType: 'instance', Tags: [{ Key: 'a', Value: token }] }] }),
  ],
  ['a tag key', (token) => ({ TagSpecifications: [{ ResourceType: 'instance', Tags: [{ Key: token, Value: 'a' }] }] })],
  ['another field', (token) => ({ KeyName: token })],
])('a token in %s of launch data', (_, dataWith) => {
  const tokens = [githubToken('1'), githubToken('2')];

  test.each([false, true])('is not shown, and replacing it is a change (text kept: %s)', (keepText) => {
    const digester = new Digester(keepText);
    const [none, before, after] = [{}, ...tokens.map(dataWith)].map((data) => digest(data, digester));
    expect(compareContent(before, after, false)).toBe('changed');
    const shown = [differences(none, before, false), differences(before, after, false)];
    expect(shown[1]).not.toEqual([]);
    for (const token of tokens) expect(JSON.stringify(shown)).not.toContain(token);
  });

  test('is not in what a scan stores', () => {
    expect(JSON.stringify(digest(dataWith(tokens[0])))).not.toContain(tokens[0]);
  });
});
