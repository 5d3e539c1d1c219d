/** Reads what `terraform show -json` prints for a plan. */
import { partition } from 'es-toolkit';
import type { ChangeSet } from '../../../core/changes/change';
import { Unreadable } from '../../files/limits';
import { asList, asText, at, type Members } from '../values';
import { PlanContext } from './context';
import { RESOURCE_TYPES, readEntries } from './entries';
import { readGroup } from './groups';
import { MANIFEST_ATTRIBUTES, readManifests } from './manifests';
import { matchNewAddresses } from './new-addresses';
import { Linker } from './references';
import type { Sources } from './sources';
import { readTemplate } from './templates';

/** A plan holds both sides of its edit, so it gives changes by itself. */
export interface Plan extends Pick<ChangeSet, 'changes' | 'base'> {
  file: string;
  /** A sentence on each part that could not be judged. */
  unread: string[];
}

const DEFERRED = 'It defers some launch templates or groups to a later plan. Check that plan too.';

/** `root` is the folder of the plan's root module. */
export function readPlan(file: string, document: Members, root: string, sources: Sources): Plan {
  if (!/^[01]\./.test(asText(document.format_version) ?? ''))
    throw new Unreadable('its format_version is not 1.x. It may need a newer ltaudit.');
  const context = new PlanContext(document, file, root, sources);
  const entries = readEntries(document.resource_changes);
  const [templateEntries, groupEntries] = partition(entries, ({ type }) => type === 'aws_launch_template');
  const templates = new Map(templateEntries.map((entry) => [entry, readTemplate(entry, context)]));
  const linker = new Linker(templates, context.configuration, context.standardModules);
  const groups = matchNewAddresses(groupEntries, linker).map((entry) => readGroup(entry, linker, context));
  const manifests = readManifests(readEntries(document.resource_changes, MANIFEST_ATTRIBUTES), context);
  const deferred = asList(document.deferred_changes).some((one) =>
    RESOURCE_TYPES.has(at(one, 'resource_change', 'type')),
  );
  return {
    file,
    changes: [...templates.values(), ...groups, ...manifests.changes],
    base: manifests.base,
    unread: [...manifests.unread, ...(deferred ? [DEFERRED] : [])],
  };
}
