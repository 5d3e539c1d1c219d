import { checkPiped, rulesIn } from '../../support/check';
import {
  edited,
  METADATA,
  MOVING,
  NEEDLESS_PLAN,
  nodegroup,
  on,
  plan,
  refers,
  refresh,
  SPELLED_DEFAULT,
  scalingGroup,
  TEMPLATE,
  template,
  UNKNOWN,
  versionFrom,
} from '../../support/plans';

const NEEDLESS = ['needless-roll high', 'noop-versions low'];
const [NOOP, PLANNED] = ['noop-versions low', 'planned-roll info'];
const NEW_IMAGE = { image_id: 'ami-2' };
const described = (more = {}) => template({ after: { description: 'new' }, ...more });
const tagged = (tags) => ({ tag_specifications: [{ resource_type: 'instance', tags }] });

const judged = async (...resources) => rulesIn(await checkPiped(plan(resources)));

test('says how many nodes roll for nothing, and for which field', async () => {
  const { code, findings, totals } = await checkPiped(NEEDLESS_PLAN);
  expect(code).toBe(1);
  expect(findings[0]).toMatchObject({
    resource: { type: 'nodegroup', name: 'aws_eks_node_group.workers' },
    cause: { tool: 'terraform' },
    fix: expect.stringMatching(/provider upgrade.* Pin the group/),
    evidence: { nodes: 3, when: 'now', fields: ['metadata_options.http_protocol_ipv6'] },
    title: `This apply replaces the group's 3 nodes for a template version that launches the same machine. Only metadata_options.http_protocol_ipv6 = "disabled" is new, and that is the default.`,
  });
  expect(totals.replaced).toEqual({ nodes: 3, groups: [{ name: 'aws_eks_node_group.workers', nodes: 3 }] });
});

describe('a node group whose version is unknown', () => {
  test.each([
    ['a real change', NEW_IMAGE, [PLANNED]],
    ['instance tags', tagged({ Team: 'a' }), ['needless-roll low']],
    ["the template's own tags", { tags: { Team: 'a' } }, []],
    ['maintenance_options alone', { maintenance_options: [{ auto_recovery: 'disabled' }] }, []],
    [
      'maintenance_options with a description',
      { maintenance_options: [{ auto_recovery: 'disabled' }], description: 'a' },
      [PLANNED],
    ],
    ['an unknown value beside a spelled-out default', { ...SPELLED_DEFAULT, key_name: UNKNOWN }, [PLANNED]],
    ['false where the subnet or image decided', { ebs_optimized: 'false' }, [PLANNED]],
    [
      'false in a new block, where the subnet decided',
      { private_dns_name_options: [{ enable_resource_name_dns_a_record: false }] },
      [PLANNED],
    ],
    ['false where that is the default', { monitoring: [{ enabled: false }] }, NEEDLESS],
    ['a credit_specification that is not sent', { credit_specification: [{ cpu_credits: 'unlimited' }] }, NEEDLESS],
    [
      'a maximum of zero, which rules accelerators out',
      { instance_requirements: [{ accelerator_count: [{ min: null, max: 0 }] }] },
      [PLANNED],
    ],
    ['an attribute of a newer provider', { ...SPELLED_DEFAULT, warp_drive: 'on' }, [PLANNED]],
    ['such an attribute set to false', { warp_drive: false }, [PLANNED]],
    ['such an attribute named like a status field', { operator: [{ principal: 'a' }] }, [PLANNED]],
  ])('after %s', async (_, edits, expected) => {
    expect(await judged(edited(edits), nodegroup(MOVING))).toEqual(expected);
  });

  test.each([
    [
      { vpc_security_group_ids: UNKNOWN },
      {},
      /^This apply may replace the group's 3 nodes\. What changes: vpc_security_group_ids\./,
    ],
    [tagged(UNKNOWN), tagged({ Team: 'a' }), /^This apply may replace the group's 3 nodes, although only tags differ/],
  ])('only may roll for %j', async (after, before, title) => {
    const { findings } = await checkPiped(plan([edited(after, { before }), nodegroup(MOVING)]));
    expect(findings[0].title).toMatch(title);
  });

  test.each([
    ['its release moves too', { image_id: '' }, { after: { ...on(UNKNOWN), release_version: 'b' } }],
    ['its Kubernetes version may move too', {}, { after: { ...on(UNKNOWN), version: UNKNOWN } }],
    ['the image is a parameter', { image_id: 'resolve:ssm:/ami' }, MOVING],
    ['it is on an older version', { latest_version: 2 }, MOVING],
    ['its version comes from elsewhere', {}, { ...MOVING, expressions: versionFrom(refers('data.a.b.value')) }],
  ])('does not roll needlessly when %s', async (_, before, group) => {
    expect(await judged(edited(SPELLED_DEFAULT, { before }), nodegroup(group))).toEqual([NOOP, PLANNED]);
  });

  test('is linked by id when a dynamic block hides the expressions', async () => {
    const other = template({ before: { id: 'lt-2', name: 'other' } }, 'aws_launch_template.other');
    expect(await judged(other, edited(SPELLED_DEFAULT), nodegroup({ ...MOVING, expressions: {} }))).toEqual(NEEDLESS);
  });
});

describe('after an edited description, which leaves latest_version known', () => {
  const passing = (...references) => ({ expressions: versionFrom(refers(...references)) });
  test.each([
    ['follows latest_version', {}, {}, NEEDLESS],
    ['is pinned', {}, { expressions: versionFrom({ constant_value: '1' }) }, [NOOP]],
    ['follows a default that stays', {}, { expressions: versionFrom('default_version') }, [NOOP]],
    [
      'follows a default that moves',
      { update_default_version: true },
      { expressions: versionFrom('default_version') },
      NEEDLESS,
    ],
    ['was left behind, as by ignore_changes', { latest_version: 2 }, {}, [NOOP]],
    ['takes its version from a local', {}, passing('local.version'), [NOOP, PLANNED]],
    ['takes an older version from a local', { latest_version: 2 }, passing('local.version'), [NOOP]],
    [
      'follows unless a variable, which is null, pins it',
      {},
      passing('var.pin', `${TEMPLATE}.latest_version`, TEMPLATE),
      NEEDLESS,
    ],
  ])('a group that %s', async (_, before, group, expected) => {
    expect(await judged(described({ before }), nodegroup(group))).toEqual(expected);
  });

  test('the version is followed through variables and outputs', async () => {
    const module_calls = {
      template: { module: { outputs: { version: { expression: refers(`${TEMPLATE}.latest_version`, TEMPLATE) } } } },
      group: {
        expressions: { version: refers('module.template.version', 'module.template') },
        module: { resources: [nodegroup(passing('var.version')).declared] },
      },
    };
    const resources = [
      template({ after: { description: 'new' } }, `module.template.${TEMPLATE}`),
      nodegroup({}, 'module.group["a.b"].aws_eks_node_group.workers'),
    ];
    const { findings } = await checkPiped(plan(resources, { module_calls }));
    expect(findings[0]).toMatchObject({ rule: 'needless-roll', evidence: { when: 'next-apply' } });
  });

  test('an unknown description is no sure no-op', async () => {
    expect(await judged(template({ after: { description: UNKNOWN } }), nodegroup())).toEqual([PLANNED]);
  });
});

describe('a group with a known version', () => {
  const TO_SECOND = { after: on('2') };
  const second = (drift?) => template({ before: { latest_version: 2 }, drift });
  test.each([
    ['stays although latest_version is unknown', [edited(SPELLED_DEFAULT), nodegroup()], [NOOP]],
    ['is pinned ahead to the version being written', [edited(SPELLED_DEFAULT), nodegroup(TO_SECOND)], NEEDLESS],
    ['comes from a version that the plan lacks', [second(), nodegroup(TO_SECOND)], [PLANNED]],
    [
      'comes from an equal version that drift holds',
      [second({ latest_version: 1 }), nodegroup(TO_SECOND)],
      ['needless-roll high'],
    ],
    [
      'comes from another one that drift holds',
      [second({ latest_version: 1, image_id: 'ami-0' }), nodegroup(TO_SECOND)],
      [PLANNED],
    ],
    ['names a template of another state', [nodegroup(TO_SECOND)], [PLANNED]],
    ['changes only its labels', [template(), nodegroup({ after: { labels: { a: 'b' } } })], []],
    ['is destroyed', [template({ actions: ['delete'] }), nodegroup({ actions: ['delete'] })], ['planned-removal info']],
  ])('%s', async (_, resources, expected) => {
    expect(await judged(...resources)).toEqual(expected);
  });
});

describe('a replaced template', () => {
  const VISIBLE = { metadata_options: [{ http_tokens: { constant_value: 'required' } }] };
  const replaced = (expressions, after = {}) =>
    edited(
      {
        id: UNKNOWN,
        name: 'v2',
        disable_api_stop: null,
        metadata_options: [{ ...METADATA, instance_metadata_tags: UNKNOWN }],
        ...after,
      },
      { actions: ['delete', 'create'], expressions },
    );
  const group = (...replace_paths) =>
    nodegroup({
      actions: ['create', 'delete'],
      after: {
        ...on(UNKNOWN, { id: UNKNOWN, name: UNKNOWN }),
        version: UNKNOWN,
        release_version: UNKNOWN,
        instance_types: UNKNOWN,
      },
      replace_paths: [['launch_template', 0, 'id'], ...replace_paths],
    });
  test.each([
    ['whose unknowns are only computed', [replaced(VISIBLE), group()], ['needless-roll high']],
    ['whose block is dynamic', [replaced({}), group()], [PLANNED]],
    [
      'whose unknown has an expression',
      [replaced({ metadata_options: [{ instance_metadata_tags: refers('a.b.c') }] }), group()],
      [PLANNED],
    ],
    ['with a real change', [replaced(VISIBLE, NEW_IMAGE), group()], [PLANNED]],
    ['when the group is replaced for its subnets too', [replaced(VISIBLE), group(['subnet_ids'])], [PLANNED]],
  ])('%s', async (_, resources, expected) => {
    expect(await judged(...resources)).toEqual(expected);
  });

  test('does not pass its unknowns off as edits', async () => {
    const { findings } = await checkPiped(plan([replaced({}), group()]));
    expect(findings[0].title).toMatch(
      /instance_metadata_tags\. The plan does not show the new values, which may be the same\.$/,
    );
  });

  test('is linked by name to an Auto Scaling group, whose id the provider plans as "unknown"', async () => {
    const renamed = scalingGroup({ after: on(UNKNOWN, { id: 'unknown', name: 'v2' }) });
    expect(await judged(replaced(VISIBLE), renamed)).toEqual(['needless-roll high']);
  });
});

test('a move to an equal template says so', async () => {
  const twin = template({ before: { id: 'lt-2', name: 'twin' } }, 'aws_launch_template.twin');
  const { findings } = await checkPiped(plan([template(), twin, scalingGroup({ after: on('1', { id: 'lt-2' }) })]));
  expect(findings).toMatchObject([
    {
      title: expect.stringContaining('for another template that'),
      fix: expect.stringContaining('Keep the current template'),
    },
  ]);
});

test('a move names no key that is sensitive in the template which it leaves', async () => {
  const secret = template({ before: tagged({ Hush: 'a' }), before_sensitive: tagged(true) });
  const twin = template({ before: { id: 'lt-2', ...tagged({ Team: 'a' }) } }, 'aws_launch_template.twin');
  const { findings } = await checkPiped(plan([secret, twin, scalingGroup({ after: on('1', { id: 'lt-2' }) })]));
  expect(findings[0].evidence.fields).toEqual(['tag_specifications.tags']);
});

describe('an Auto Scaling group', () => {
  const mixed = (version, instance_type = 'm5.large', override = undefined) => ({
    launch_template: [],
    mixed_instances_policy: [
      {
        launch_template: [
          {
            launch_template_specification: [{ launch_template_id: override ? 'lt-0' : 'lt-1', version }],
            override: [
              {
                instance_type,
                launch_template_specification: override ? [{ launch_template_id: 'lt-1', version: override }] : [],
              },
            ],
          },
        ],
      },
    ],
  });
  test.each([
    ['with a refresh', MOVING, NEEDLESS],
    ['without one', { ...MOVING, before: { instance_refresh: [] } }, [NOOP]],
    ['whose subnets move too', { after: { ...on(UNKNOWN), vpc_zone_identifier: ['subnet-2'] } }, [NOOP, PLANNED]],
    ['with a mixed policy', { before: mixed('1'), after: mixed(UNKNOWN) }, NEEDLESS],
    ['whose override names the template', { before: mixed('7', 'a', '1'), after: mixed('7', 'a', UNKNOWN) }, NEEDLESS],
    ['whose instance types move too', { before: mixed('1'), after: mixed(UNKNOWN, 'c5.large') }, [NOOP, PLANNED]],
    [
      'whose trigger is edited',
      { before: refresh({ triggers: ['tag'] }), after: { tag: [{ key: 'a' }] } },
      [NOOP, PLANNED],
    ],
    ['whose other tags are edited', { after: { tag: [{ key: 'a' }] } }, [NOOP]],
  ])('%s', async (_, group, expected) => {
    expect(await judged(edited(SPELLED_DEFAULT), scalingGroup(group))).toEqual(expected);
  });

  test('refreshes for another spelling of its version, unless it skips matching instances', async () => {
    const respelled = (before) =>
      judged(template(), scalingGroup({ before: { ...on('$Latest'), ...before }, after: on('1') }));
    expect(await respelled({})).toEqual(['needless-roll high']);
    expect(await respelled(refresh({ preferences: [{ skip_matching: true }] }))).toEqual([]);
  });

  test('without a refresh, is said to keep its instances', async () => {
    const { findings, notes, totals } = await checkPiped(
      plan([edited(NEW_IMAGE), scalingGroup({ ...MOVING, before: { instance_refresh: [] } })]),
    );
    expect(notes).toEqual([]);
    expect(findings).toMatchObject([{ rule: 'stale-version', fix: expect.stringContaining('instance_refresh') }]);
    expect(totals).toMatchObject({ replaced: { nodes: 0 }, leftBehind: { nodes: 2 } });
  });
});

test('templates with the same edit share a note', async () => {
  const { notes } = await checkPiped(
    plan([0, 1].map((index) => edited({ tags: { a: 'b' } }, {}, `${TEMPLATE}[${index}]`))),
  );
  expect(notes).toContain(`This apply writes no version of ${TEMPLATE}[0] and ${TEMPLATE}[1].`);
});
