import fc from 'fast-check';
import { checkPiped, rulesIn, runCheck } from '../../support/check';
import {
  base64,
  edited,
  METADATA,
  MOVING,
  nodegroup,
  on,
  PLANNED_AT,
  plan,
  refers,
  SPELLED_DEFAULT,
  scalingGroup,
  size,
  TEMPLATE,
  template,
  UNKNOWN,
  versionFrom,
} from '../../support/plans';

const judged = async (...resources) => rulesIn(await checkPiped(plan(resources)));
const [NOOP, LOOP, CHURN] = ['noop-versions low', 'version-loop medium', 'version-churn medium'];
const PASSWORD = 'kq8Zr2vLx9Tm4Wp7';
const script = (...lines) => ({ user_data: base64(['#!/bin/bash', ...lines].join('\n')) });
const created = (after, options = {}) => edited({ id: UNKNOWN, ...after }, { actions: ['create'], ...options });

test.each([
  ['an empty block', edited({ placement: [{ tenancy: null }] }), [LOOP, NOOP]],
  ['an empty block in a new template', created({ placement: [{ tenancy: null }] }), [LOOP]],
  [
    'a block that is emptied',
    edited({ placement: [{ tenancy: '' }] }, { before: { placement: [{ tenancy: 'host' }] } }),
    [LOOP],
  ],
  ['an empty block that state holds', edited({ key_name: 'a' }, { before: { placement: [{ tenancy: '' }] } }), []],
  ['an empty maintenance_options', edited({ maintenance_options: [{ auto_recovery: null }] }), []],
  ['an empty credit_specification that is not sent', edited({ credit_specification: [{ cpu_credits: null }] }), [NOOP]],
  [
    'one that is',
    edited({ credit_specification: [{ cpu_credits: null }] }, { before: { instance_type: 't3.large' } }),
    [LOOP, NOOP],
  ],
  ['an unknown without references', edited({ user_data: UNKNOWN }, { expressions: { user_data: {} } }), [CHURN]],
  ['an unknown with references', edited({ user_data: UNKNOWN }, { expressions: { user_data: refers('a.b.c') } }), []],
  ['a known value without references', edited(script('a'), { expressions: { user_data: {} } }), []],
  ["the plan's own time", edited(script(`# ${PLANNED_AT}`)), [CHURN]],
  [
    'a time in the description',
    template({ after: { description: UNKNOWN }, expressions: { description: {} } }),
    [LOOP, NOOP],
  ],
  ["a time in the template's own tags", edited({ tags: UNKNOWN }, { expressions: { tags: {} } }), []],
])('versions on every apply: %s', async (_, resource, expected) => {
  expect(await judged(resource)).toEqual(expected);
});

test('a no-op that loops has one fix', async () => {
  const { findings } = await checkPiped(plan([edited({ placement: [{ tenancy: null }] })]));
  expect(findings.map(({ fix }) => fix)).toEqual(Array(2).fill('Remove the empty `placement`.'));
});

describe('the security rules', () => {
  const tokens = (http_tokens) => ({ metadata_options: [{ ...METADATA, http_tokens }] });
  const disks = (...flags) => ({
    block_device_mappings: flags.map((encrypted, index) => ({
      device_name: `/dev/sd${index}`,
      ebs: [{ encrypted, volume_size: 9 }],
    })),
  });
  const secret = `export DB_PASSWORD='${PASSWORD}'`;
  test.each([
    ['IMDSv1', edited(tokens('optional')), ['imdsv1-allowed medium']],
    ['IMDSv1 in a new template', created(tokens('optional')), ['imdsv1-allowed medium']],
    ['IMDSv1 that was there', edited({ key_name: 'a' }, { before: tokens('optional') }), []],
    ['tokens left to inherit', edited(tokens('')), ['imdsv1-allowed info']],
    ['tokens that are not known', edited(tokens(UNKNOWN)), []],
    [
      'a public address',
      edited({ network_interfaces: [{ associate_public_ip_address: 'true' }] }),
      ['public-ip medium'],
    ],
    [
      'a second unencrypted disk',
      edited(disks('false', 'false'), { before: disks('false') }),
      ['unencrypted-volume medium'],
    ],
    ['a credential', edited(script(secret)), ['user-data-secret high']],
    ['a credential that only moved', edited(script('date', secret), { before: script(secret) }), []],
    [
      'another credential in its place',
      edited(script(secret.replace('kq8', 'Yn5')), { before: script(secret) }),
      ['user-data-secret high'],
    ],
  ])('%s', async (_, resource, expected) => {
    expect(await judged(resource)).toEqual(expected);
  });

  test.each(['table', 'json', 'sarif', 'github', 'markdown'])(
    '%s shows no user data and nothing sensitive',
    async (format) => {
      const after = {
        ...script(secret),
        tag_specifications: [{ resource_type: 'instance', tags: { HushKey: 'HushValue' } }],
      };
      const resources = [
        edited(after, { after_sensitive: { tag_specifications: [{ tags: true }] } }),
        nodegroup({
          before: size(7919),
          after: { ...on(UNKNOWN), ...size(3) },
          drift: size(3),
          after_sensitive: size(true),
        }),
      ];
      const { stdout, stderr } = await runCheck({ 'plan.json': plan(resources) }, ['plan.json', '--format', format]);
      expect(stdout).toMatch(/user-data-secret.*size-reset|size-reset.*user-data-secret/s);
      expect(stdout + stderr).not.toMatch(new RegExp(`${PASSWORD}|${after.user_data.slice(20, 40)}|Hush|7,?91[69]`));
    },
  );
});

describe('how a group names its version', () => {
  const NEW_IMAGE = edited({ image_id: 'ami-2' });
  const followsDefault = nodegroup({ expressions: versionFrom('default_version') });
  const [ALIAS, STALE] = ['nodegroup-update-loop medium', 'stale-version low'];
  test.each([
    ['an alias for its present version', [template(), nodegroup({ after: on('$Latest') })], [ALIAS]],
    ['an alias for a new one', [NEW_IMAGE, nodegroup({ after: on('$Latest') })], [ALIAS, 'planned-roll info']],
    ['a default that stays', [NEW_IMAGE, followsDefault], [STALE]],
    ['a default that stays, when nothing real changes', [edited(SPELLED_DEFAULT), followsDefault], [NOOP]],
    ['a pin', [NEW_IMAGE, nodegroup({ expressions: versionFrom({ constant_value: 1 }) })], [STALE]],
    ['an alias beside instance_refresh', [NEW_IMAGE, scalingGroup({ before: on('$Latest') })], [STALE]],
    ['an alias without it', [NEW_IMAGE, scalingGroup({ before: { ...on('$Latest'), instance_refresh: [] } })], [STALE]],
    ['no version, without it', [NEW_IMAGE, scalingGroup({ before: { ...on(''), instance_refresh: [] } })], [STALE]],
    [
      'no version in a new group',
      [template(), scalingGroup({ ...MOVING, actions: ['create'], expressions: { launch_template: [{}] } })],
      [STALE],
    ],
  ])('%s', async (_, resources, expected) => {
    expect(await judged(...resources)).toEqual(expected);
  });
});

describe('size-reset', () => {
  test('counts the nodes that go', async () => {
    const resources = [
      nodegroup({ drift: size(3), before: size(12), after: size(3) }),
      scalingGroup({ drift: { desired_capacity: 2 }, before: { desired_capacity: 6 }, after: { desired_capacity: 4 } }),
    ];
    const { findings } = await checkPiped(plan(resources));
    expect(findings.map(({ rule, evidence }) => [rule, evidence.nodes])).toEqual([
      ['size-reset', 2],
      ['size-reset', 9],
    ]);
  });

  test.each([
    ['lowered on purpose', { before: size(12), after: size(3) }],
    ['raised outside and ignored', { drift: size(3), before: size(12) }],
    ['lowered outside, and lowered further', { drift: size(9), before: size(5), after: size(3) }],
  ])('is silent for a size that is %s', async (_, options) => {
    expect(await judged(nodegroup(options))).toEqual([]);
  });
});

describe('will-fail', () => {
  const PROFILE = { iam_instance_profile: [{ arn: null, name: UNKNOWN }] };
  const GROUP = 'aws_eks_node_group.workers';
  const newGroup = (after) =>
    nodegroup({
      actions: ['create'],
      after: {
        ...on(UNKNOWN, { id: UNKNOWN, name: UNKNOWN }),
        version: UNKNOWN,
        release_version: UNKNOWN,
        ami_type: UNKNOWN,
        ...after,
      },
    });
  const gainsImage = edited({ image_id: 'ami-2' }, { before: { image_id: '' } });
  const withVersion = (version) => nodegroup({ ...MOVING, expressions: { ...versionFrom('latest_version'), version } });
  test.each([
    ['an instance profile', [edited(PROFILE), nodegroup(MOVING)], [TEMPLATE]],
    ['a Spot request', [edited({ instance_market_options: [{ market_type: 'spot' }] }), nodegroup(MOVING)], [TEMPLATE]],
    [
      'a capacity block',
      [edited({ instance_market_options: [{ market_type: 'capacity-block' }] }), nodegroup(MOVING)],
      [],
    ],
    ['a profile that a pinned group does not get', [edited(PROFILE), nodegroup()], []],
    ['a profile for an Auto Scaling group', [edited(PROFILE), scalingGroup(MOVING)], []],
    [
      'a profile that was there',
      [edited({ key_name: 'a' }, { before: { iam_instance_profile: [{ name: 'a' }] } }), nodegroup(MOVING)],
      [],
    ],
    [
      'a new group and template, linked by reference',
      [created(PROFILE), newGroup({ disk_size: 50 })],
      [TEMPLATE, GROUP],
    ],
    ['a new group whose version and image type are computed', [created({}), newGroup({})], []],
    ['instance types on both sides', [created({}), newGroup({ instance_types: ['m5.large'] })], [GROUP]],
    ['an image beside a computed version', [gainsImage, nodegroup(MOVING)], []],
    ['an image beside a configured version', [gainsImage, withVersion({ constant_value: '1.33' })], [GROUP]],
    ['an image beside a conditional version', [gainsImage, withVersion(refers('var.image', 'var.version'))], []],
  ])('%s', async (_, resources, expected) => {
    const variables = { image: { value: 'ami-2' }, version: { value: '1.33' } };
    const { findings } = await checkPiped(plan(resources, { variables }));
    expect(findings.filter(({ rule }) => rule === 'will-fail').map(({ resource }) => resource.name)).toEqual(expected);
  });
});

test('no new or unknown value of any attribute passes for a no-op', async () => {
  const name = fc.oneof(
    fc.constantFrom('image_id', 'key_name', 'kernel_id', 'user_data', 'operator', 'placement'),
    fc.stringMatching(/^x[a-z_]{1,8}$/),
  );
  const value = fc.oneof(fc.constant(UNKNOWN), fc.stringMatching(/^[a-z]{4,8}$/));
  const property = fc.asyncProperty(name, value, async (attribute, text) => {
    const rules = await judged(edited({ ...SPELLED_DEFAULT, [attribute]: text }), nodegroup(MOVING));
    expect(rules).toEqual(['planned-roll info']);
  });
  await fc.assert(property, { numRuns: 40 });
});
