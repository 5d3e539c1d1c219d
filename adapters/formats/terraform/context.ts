/** What the resources of one plan share. */

import { memoize } from 'es-toolkit';

import type { Path } from '../../../core/changes/model';
import { TRAITS } from '../../../core/changes/tools';
import { LaunchPool } from '../../../core/launch/launch-pool';
import { digestUserData, exactHash } from '../../../core/launch/user-data/digest';
import { asRegion, asTags, asText, type Members } from '../values';
import { Configuration } from './configuration';
import { type PlanEntry, RESOURCE_TYPES, readEntries } from './entries';
import type { Sources } from './sources';
import { StandardModules } from './standard-modules';

/** A generated name is unknown in a replacement, so one that is known and the same was written in the configuration. */
function fixedName({ type, action, before, after }: PlanEntry): Path | undefined {
  const name = type === 'aws_eks_node_group' ? 'node_group_name' : 'name';
  const isSame = [name, 'cluster_name', 'region'].every((key) => before[key] === after[key]);
  return action === 'replace' && asText(after[name]) && isSame ? [name] : undefined;
}

export class PlanContext {
  readonly configuration: Configuration;
  readonly standardModules: StandardModules;
  readonly launches = new LaunchPool(true);
  /** What `plantimestamp()` gives. */
  readonly timestamp: string | undefined;
  private readonly drifts: Map<string, PlanEntry>;
  /** Templates often share their user data, and it is searched once. */
  readonly digestUserData = memoize((base64: string) => digestUserData(base64), { getCacheKey: exactHash });

  /** `root` is the folder of the plan's root module. */
  constructor(
    document: Members,
    private readonly file: string,
    private readonly root: string,
    private readonly sources: Sources,
  ) {
    this.configuration = new Configuration(document);
    const isInVariables = memoize((name: string) => JSON.stringify(document.variables ?? {}).includes(name));
    this.standardModules = new StandardModules(
      this.configuration,
      (module, name) => isInVariables(name) || sources.mayMention(root, module, name, this.configuration),
    );
    this.timestamp = asText(document.timestamp);
    this.drifts = new Map(readEntries(document.resource_drift).map((entry) => [entry.address, entry]));
  }

  /** What changed outside Terraform since its last run. */
  drift({ address, previousAddress }: PlanEntry): PlanEntry | undefined {
    return this.drifts.get(address) ?? this.drifts.get(previousAddress ?? address);
  }

  /** What a template and a group have in common. */
  resourceChange(entry: PlanEntry) {
    const { address, type, action, deletesFirst, before, after } = entry;
    const shown = (name: string) =>
      entry.isSensitive(name) ? undefined : (asText(after[name]) ?? asText(before[name]));
    const [, , , region, account] = shown('arn')?.split(':') ?? [];
    const declaration = () => this.sources.find(this.root, entry, this.configuration);
    return {
      resource: { type: RESOURCE_TYPES.get(type) ?? 'launch-template', id: address, name: address },
      tool: 'terraform' as const,
      traits: TRAITS.terraform,
      action,
      deletesFirst,
      fixedName: fixedName(entry),
      pitfalls: [],
      account: account?.match(/^\d{12}$/)?.[0],
      region: asRegion(shown('region') ?? region),
      tags: Object.assign(asTags(after.tags_all), asTags(after.tags ?? after.tag)),
      locate: (path: Path) => declaration().locate(path) ?? { file: this.file },
      directives: () => declaration().directives(),
    };
  }
}
