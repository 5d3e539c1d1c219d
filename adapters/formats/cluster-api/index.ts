/** Cluster API's AWSMachinePool and AWSManagedMachinePool. */
import type { Reader } from '../manifests/manifest';
import { poolPitfalls } from './pitfalls';

export const readMachinePool: Reader = (manifest) => ({
  kind: 'group',
  traits: { run: 'change', isController: true, followLatest: () => '' },
  table: { fields: {} },
  values: () => manifest.settings.written,
  links: [],
  rollout: {},
  pitfalls: [...poolPitfalls(manifest)],
});
