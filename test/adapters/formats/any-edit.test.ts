/** Properties that hold for every kind of manifest, whatever a file has in its fields. */
import fc from 'fast-check';
import { KUBERNETES_KINDS } from '../../../adapters/formats/kinds';
import { checkEdit, MAY_ROLL, outcomes, ROLLS } from '../../support/edits';
import { composed, object } from '../../support/manifests';

const named = (kind: string) => ({ kind, name: 'workers' });
const SETTINGS = {
  name: 'workers',
  launchTemplate: { name: 'workers', version: '3' },
  awsLaunchTemplate: { instanceType: 'm6i.large' },
  clusterName: 'workers',
  template: {
    spec: {
      nodeClassRef: named('EC2NodeClass'),
      infrastructureRef: named('AWSMachinePool'),
      bootstrap: { configRef: named('KubeadmConfig') },
    },
  },
};
const settingsOf = (name: string) => (/upbound|crossplane/.test(name) ? 'spec.forProvider' : 'spec');

function manifest(name: string) {
  const [group, kind] = name.split('/');
  return object(`${group}/v1`, kind, settingsOf(name) === 'spec' ? SETTINGS : { forProvider: SETTINGS });
}

const NAMES = [...KUBERNETES_KINDS.keys()];
const FIELDS =
  `launchTemplate launchTemplate.version launchTemplate.idSelector scalingConfig subnetIds subnetIdRefs tags
  blockDeviceMappings tagSpecifications networkInterfaces metadataOptions userData data data.tagSpecifications data.userData data.networkInterfaces data.blockDeviceMappings
  instanceRefresh mixedInstancesPolicy awsLaunchTemplate awsLaunchTemplate.ami additionalTags amiSelectorTerms template
  template.metadata template.spec template.spec.requirements template.spec.version disruption.budgets constructor`.split(
    /\s+/,
  );
const key = fc.constantFrom('tags', 'key', 'values', 'ebs', 'name', 'toString', 'alias', 'deviceName', 'matchLabels');
const { junk } = fc.letrec((tie) => ({
  junk: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, '', 0, 7, true, 'a', '$Latest', '$A'),
    fc.array(tie('junk'), { maxLength: 2 }),
    fc.dictionary(key, tie('junk'), { maxKeys: 2, noNullPrototype: true }),
  ),
}));

test('no value in any field makes the check fail to run, and a file is never a change from itself', async () => {
  const documents = Object.fromEntries(NAMES.map((name, index) => [`d${index}`, manifest(name)]));
  const inAll = (field: string, value) =>
    Object.fromEntries(NAMES.map((name, index) => [`d${index}.${settingsOf(name)}.${field}`, value]));
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...FIELDS), junk, junk, async (field, before, after) => {
      expect((await checkEdit(documents, inAll(field, after), inAll(field, before))).gaps).toEqual([]);
      const unrelated = { extra: composed({}) };
      expect((await checkEdit(documents, unrelated, inAll(field, after))).findings).toEqual([]);
    }),
    { seed: 1, numRuns: 50 },
  );
});

const GROUPS = NAMES.filter((name) => KUBERNETES_KINDS.get(name).read && !name.endsWith('/LaunchTemplate'));

test.each(GROUPS)(
  'a field of %s that ltaudit has never heard of may replace nodes',
  async (name) => {
    const report = await checkEdit({ group: manifest(name) }, { [`group.${settingsOf(name)}.fieldOfTheFuture`]: 1 });
    expect(outcomes(report)).toEqual([name.endsWith('/EC2NodeClass') ? ROLLS : MAY_ROLL]);
  },
  200_000,
);
