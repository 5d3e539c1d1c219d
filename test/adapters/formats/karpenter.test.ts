/** The expected answers are model-labelled, from the source of Karpenter and its AWS provider. */
import fc from 'fast-check';
import { REQUIREMENTS } from '../../../adapters/formats/karpenter/requirements';
import { check, checkPiped } from '../../support/check';
import {
  asYaml,
  checkEdit,
  MAY_ROLL,
  NEEDLESS,
  NEEDLESS_LOW,
  outcomes,
  REMOVED,
  ROLLS,
  STALE,
  testEdits,
  withEdits,
} from '../../support/edits';
import { LOOPING_YAML, object, toYaml } from '../../support/manifests';

const nodeClass = object('karpenter.k8s.aws/v1', 'EC2NodeClass', {
  role: 'nodes',
  amiSelectorTerms: [{ alias: 'al2023@v20261101' }],
  subnetSelectorTerms: [{ id: 'subnet-1' }, { id: 'subnet-2' }],
  securityGroupSelectorTerms: [{ id: 'sg-1' }],
  blockDeviceMappings: [{ deviceName: '/dev/xvda', ebs: { volumeSize: '50Gi' } }],
  tags: { team: 'red' },
});
const taints = [
  { key: 'a', effect: 'NoSchedule' },
  { key: 'b', effect: 'NoSchedule' },
];
const requirement = (operator: string, ...values: string[]) => ({
  key: 'karpenter.k8s.aws/instance-category',
  operator,
  values,
});
const pool = object('karpenter.sh/v1', 'NodePool', {
  template: {
    spec: {
      nodeClassRef: { kind: 'EC2NodeClass', name: 'workers' },
      taints,
      requirements: [requirement('In', 'c', 'm')],
    },
  },
});
const [C, P] = ['nodeClass.spec', 'pool.spec.template.spec'];
const [NEW_TAG, NEW_IMAGE] = [
  { [`${C}.tags.team`]: 'blue' },
  { [`${C}.amiSelectorTerms.0.alias`]: 'al2023@v20261201' },
];
const budgets = (...list) => ({ 'pool.spec.disruption.budgets': list });

describe('a NodePool', () => {
  testEdits({ nodeClass, pool }, [
    ["drifts for its class's tag", NEW_TAG, [NEEDLESS_LOW]],
    ['drifts for a new image', NEW_IMAGE, [ROLLS]],
    ['may drift for the latest image', { [`${C}.amiSelectorTerms.0.alias`]: 'al2023@latest' }, [MAY_ROLL]],
    ['ignores the family that its alias gives anyway', { [`${C}.amiFamily`]: 'AL2023' }, []],
    ['drifts for nothing when a pointer is set to false', { [`${C}.detailedMonitoring`]: false }, [NEEDLESS]],
    ['drifts for nothing for an empty list', { [`${P}.startupTaints`]: [] }, [NEEDLESS]],
    [
      'ignores zero values and order',
      { [`${C}.blockDeviceMappings.0.rootVolume`]: false, [`${P}.taints`]: [{ ...taints[1], value: '' }, taints[0]] },
      [],
    ],
    [
      'ignores defaults that are written out',
      { [`${C}.metadataOptions`]: { httpTokens: 'required' }, [`${P}.expireAfter`]: '43200m' },
      [],
    ],
    ['drifts for another expiry', { [`${P}.expireAfter`]: 'Never' }, [ROLLS]],
    ['drifts for a label', { 'pool.spec.template.metadata.labels': { a: 'b' } }, [ROLLS]],
    ['ignores one more subnet', { [`${C}.subnetSelectorTerms.2`]: { id: 'subnet-3' } }, []],
    ['may drift for one subnet less', { [`${C}.subnetSelectorTerms`]: [{ id: 'subnet-1' }] }, [MAY_ROLL]],
    ['drifts for one more security group', { [`${C}.securityGroupSelectorTerms.1`]: { id: 'sg-2' } }, [ROLLS]],
    ['ignores a wider requirement', { [`${P}.requirements`]: [requirement('NotIn', 't')] }, []],
    ['may drift for a narrower one', { [`${P}.requirements`]: [requirement('In', 'c')] }, [MAY_ROLL]],
    [
      'may drift for one more',
      { [`${P}.requirements.1`]: { key: 'kubernetes.io/arch', operator: 'In', values: ['arm64'] } },
      [MAY_ROLL],
    ],
    ['drifts for one that no node meets', { [`${P}.requirements`]: [requirement('In', 'r')] }, [ROLLS]],
    [
      'ignores limits, weight and its own labels',
      {
        'pool.spec.limits': { cpu: 9 },
        'pool.spec.weight': 5,
        'pool.metadata.labels': { a: 'b' },
        [`${C}.ipPrefixCount`]: 1,
      },
      [],
    ],
    ['is held back by a budget of 0', NEW_IMAGE, [STALE], budgets({ nodes: '0' })],
    [
      'is not by one for another reason, or on a schedule',
      NEW_IMAGE,
      [ROLLS],
      budgets({ nodes: '0', reasons: ['Empty'] }, { nodes: '0', schedule: '@daily', duration: '1h' }),
    ],
    [
      'drifts for nothing when its class is renamed',
      { 'nodeClass.metadata.name': 'v2', [`${P}.nodeClassRef.name`]: 'v2' },
      [NEEDLESS],
    ],
    ['drifts for a class that is not among the files', { [`${P}.nodeClassRef.name`]: 'v2' }, [ROLLS]],
    ['is replaced for a new name', { 'pool.metadata.name': 'v2' }, [NEEDLESS]],
    ['is removed with its manifest', { pool: undefined }, [REMOVED]],
    ['is stood for by its class when it is not among the files', NEW_IMAGE, [ROLLS], { pool: undefined }],
    [
      'of another cloud is not judged',
      { [`${P}.taints`]: undefined },
      [],
      { [`${P}.nodeClassRef.kind`]: 'AKSNodeClass' },
    ],
  ]);

  test('has a size only when it is static', async () => {
    const limited = (setUp) => checkEdit({ nodeClass, pool }, NEW_IMAGE, setUp, ['--max-nodes', '100']);
    expect(await limited({})).toMatchObject({ code: 1 });
    expect(await limited({ 'pool.spec.replicas': 12 })).toMatchObject({ code: 0, totals: { replaced: { nodes: 12 } } });
  });

  test('gets its finding on the edited line of the class in its own overlay', async () => {
    const overlay = (folder: string, edits = {}) => ({
      [`${folder}/class.yaml`]: toYaml(withEdits({ nodeClass }, edits).nodeClass),
      [`${folder}/pool.yaml`]: toYaml(pool),
    });
    const files = {
      ...overlay('old/dev'),
      ...overlay('old/prod'),
      ...overlay('new/dev', NEW_TAG),
      ...overlay('new/prod'),
    };
    expect((await check(files, ['new', '--base', 'old'])).findings).toMatchObject([
      {
        location: { file: 'new/dev/class.yaml', line: 19 },
        evidence: { changes: [{ field: 'EC2NodeClass.tags.team', before: 'red', after: 'blue' }] },
      },
    ]);
  });
});

test('a requirement counts as wider only if it admits every label that the old one did', () => {
  const numbers = fc.subarray([1, 2, 3, 4], { minLength: 1 });
  const requirements = fc.oneof(
    fc.tuple(fc.constantFrom('In', 'NotIn'), numbers),
    fc.tuple(
      fc.constantFrom('Gt', 'Lt'),
      numbers.map((some) => some.slice(0, 1)),
    ),
    fc.tuple(fc.constantFrom('Exists', 'DoesNotExist'), fc.constant([])),
  );
  const meets = ([operator, values], label) =>
    ({
      In: values.includes(label),
      NotIn: !values.includes(label),
      Gt: label > values[0],
      Lt: label < values[0],
      Exists: label !== undefined,
      DoesNotExist: label === undefined,
    })[operator];
  const text = ([operator, values]) => `${operator} ${values.join(', ')}`.trim();
  fc.assert(
    fc.property(requirements, requirements, (old, fresh) => {
      const kept = [undefined, 0, 1, 2, 3, 4, 5]
        .filter((label) => meets(old, label))
        .map((label) => meets(fresh, label));
      const effect = REQUIREMENTS(text(old), text(fresh));
      return effect === 'carried' ? !kept.includes(false) : effect !== 'rolls' || !kept.includes(true);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

describe('in a plan', () => {
  const change = (type: string, name: string, before, after, more = {}) => ({
    address: `${type}.${name}`,
    type,
    name,
    change: { actions: [after ? (before ? 'update' : 'create') : 'delete'], before, after, ...more },
  });
  const judged = (...changes) => checkPiped({ format_version: '1.2', resource_changes: changes });
  const retagged = withEdits({ nodeClass }, NEW_TAG).nodeClass;
  const body = (manifest, more = {}) => ({ yaml_body: toYaml(manifest), yaml_body_parsed: 'shown', ...more });
  const kubectl = (before, after, more = {}) =>
    change('kubectl_manifest', 'class', before, after, { after_sensitive: { yaml_body: true }, ...more });

  test('kubectl_manifest and kubernetes_manifest are judged together', async () => {
    const { findings } = await judged(
      kubectl(body(nodeClass), body(retagged)),
      change('kubernetes_manifest', 'pool', { manifest: pool }, { manifest: pool }),
    );
    expect(findings).toMatchObject([
      {
        rule: 'needless-roll',
        resource: { name: 'kubernetes_manifest.pool' },
        title: expect.stringContaining('red → blue'),
      },
    ]);
  });

  test.each([
    ['in sensitive_fields', kubectl(body(nodeClass), body(retagged, { sensitive_fields: ['spec.tags'] }))],
    ['that only the sensitive text has', kubectl(body(nodeClass), body(retagged, { yaml_body_parsed: undefined }))],
    [
      'that is marked',
      change(
        'kubernetes_manifest',
        'class',
        { manifest: nodeClass },
        { manifest: retagged },
        { after_sensitive: { manifest: { spec: { tags: { team: true } } } } },
      ),
    ],
  ])('a value %s is not printed', async (_, resource) => {
    const report = await judged(resource);
    expect(outcomes(report)).toEqual([NEEDLESS_LOW]);
    expect(JSON.stringify(report)).not.toMatch(/blue|team/);
  });

  test.each([
    ['a text that is unknown', kubectl(body(nodeClass), {}, { after_unknown: { yaml_body: true } }), [MAY_ROLL]],
    [
      'an unknown value',
      change(
        'kubernetes_manifest',
        'class',
        { manifest: nodeClass },
        { manifest: nodeClass },
        { after_unknown: { manifest: { spec: { role: true } } } },
      ),
      [MAY_ROLL],
    ],
    ['a deleted pool', kubectl(body(pool), null), [REMOVED]],
    ['a new loop', kubectl(null, { yaml_body: LOOPING_YAML }), ['nodegroup-update-loop high']],
    ['an old loop', kubectl({ yaml_body: LOOPING_YAML }, { yaml_body: LOOPING_YAML }), []],
    [
      'a rendered release',
      change(
        'helm_release',
        'nodes',
        ...[nodeClass, retagged].map((one) => ({ manifest: JSON.stringify({ a: one, b: pool }) })),
      ),
      [NEEDLESS_LOW],
    ],
  ])('%s', async (_, resource, expected) => {
    expect(outcomes(await judged(resource))).toEqual(expected);
  });

  test("what one plan had before does not excuse the same in another plan's resource", async () => {
    const planOf = (before) =>
      JSON.stringify({ format_version: '1.2', resource_changes: [kubectl(before, { yaml_body: LOOPING_YAML })] });
    const report = await checkPiped([planOf({ yaml_body: LOOPING_YAML }), planOf(null)].join('\n'));
    expect(report).toMatchObject({ code: 1, findings: [{ rule: 'nodegroup-update-loop' }], alreadyInBase: 1 });
  });

  test('resources of one release that cannot be told apart are a gap', async () => {
    const sides = [nodeClass, retagged].map((one) => ({ manifest: JSON.stringify({ a: one, b: one }) }));
    expect(await judged(change('helm_release', 'nodes', ...sides))).toMatchObject({
      code: 3,
      gaps: [{ message: expect.stringContaining('helm_release.nodes') }],
    });
  });

  test('an edited release that is not rendered is a gap, if it is about nodes', async () => {
    const release = (values: string) =>
      change('helm_release', 'nodes', { chart: 'raw', values: [] }, { chart: 'raw', values: [values] });
    expect(await judged(release(asYaml({ nodeClass })))).toMatchObject({
      code: 3,
      gaps: [{ message: expect.stringContaining('helm template') }],
    });
    expect(await judged(release('replicas: 2'))).toMatchObject({ code: 0 });
  });
});
