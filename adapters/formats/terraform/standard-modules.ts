/**
 * terraform-aws-modules/eks and terraform-aws-modules/autoscaling name their template in locals and dynamic blocks,
 * which a plan leaves out. So what they do is known here. They are recognized by their variables, since a plan shows
 * their source only as the user wrote it, which may be a fork or a local copy.
 */
import type { Link } from '../../../core/changes/change';
import { isRecord } from '../../../core/util/collections';
import { at } from '../values';
import { type Configuration, type Origin, outerModule, within } from './configuration';
import type { PlanEntry } from './entries';

const PIN = 'launch_template_version';
const CALLS_IN_EKS_MODULE = ['eks_managed_node_group', 'self_managed_node_group'];

/** Undefined when the plan does not show it. */
type IsPinned = boolean | undefined;

/** `pick` finds a group's settings in a value that the plan shows whole. */
function isPinnedIn([origin, second]: Origin[], pick: (value: unknown) => unknown): IsPinned {
  if (second) return undefined;
  if (origin?.kind === 'null') return false;
  const settings = origin?.kind === 'constant' ? pick(origin.value) : undefined;
  return isRecord(settings) ? (settings[PIN] ?? null) !== null : undefined;
}

/** The eks module passes each group its entry of a map, with defaults for all of them until v21. */
function isPinnedInEksModule(module: string, call: string, configuration: Configuration): IsPinned {
  const [, key = ''] = module.match(/\["([^"]*)"\]$/) ?? [];
  const passed = (variable: string) => configuration.variable(variable, outerModule(module));
  const answers = [
    isPinnedIn(passed(`${call}s`), (groups) => at(groups, key)),
    isPinnedIn(passed(`${call}_defaults`), (defaults) => defaults),
  ];
  return answers.includes(true) || (answers.includes(undefined) ? undefined : false);
}

export class StandardModules {
  /** `mayMention` is false when a name is surely nowhere in the root's own files and variables. */
  constructor(
    private readonly configuration: Configuration,
    private readonly mayMention: (module: string, name: string) => boolean,
  ) {}

  private declares({ module }: PlanEntry, variable: string): boolean {
    return module !== '' && at(this.configuration.module(module), 'variables', variable) !== undefined;
  }

  private isStandard(group: PlanEntry): boolean {
    const variables = [PIN, 'create_launch_template', 'launch_template_use_name_prefix'];
    return ['this', 'idc'].includes(group.name) && variables.every((name) => this.declares(group, name));
  }

  /** The address of the template that such a module makes for its group. */
  ownTemplate(group: PlanEntry): string | undefined {
    return this.isStandard(group) ? within(group.module, 'aws_launch_template.this[0]') : undefined;
  }

  /** Which version of its own template the group gets. */
  follows(group: PlanEntry): Link['follows'] {
    const isPinned = this.isPinned(group.module);
    if (isPinned !== false) return isPinned ? 'constant' : 'hidden';
    return this.declares(group, 'update_launch_template_default_version') ? 'default' : 'latest';
  }

  private isPinned(module: string): IsPinned {
    const origins = this.configuration.variable(PIN, module);
    if (origins.every(({ kind }) => kind === 'null')) return false;
    const call = this.configuration.calls(module).at(-1)?.name ?? '';
    if (!CALLS_IN_EKS_MODULE.includes(call)) return origins.every(({ kind }) => kind === 'constant') || undefined;
    // A map that holds any reference is shown without its keys, so then only the source can rule a pin out.
    const inPlan = isPinnedInEksModule(module, call, this.configuration);
    return inPlan ?? (this.mayMention(outerModule(module), PIN) ? undefined : false);
  }
}
