/** What an apply does to one `aws_launch_template`. */
import { uniq } from 'es-toolkit';
import type { Path } from '../../../core/changes/model';
import { isNew, type PlannedTemplate, type Settings } from '../../../core/changes/plan/plan';
import { asMembers, asNumber, at, type Members } from '../values';
import { COMPUTED, EC2_NAMES, isBlock, NOT_VERSIONED } from './attributes';
import { anyDiffers, type Change, type Differs, differs, replaceUnknowns, UNKNOWN } from './change';
import type { PlanContext } from './context';
import { impureAttributes } from './impure';
import { toLaunchData } from './launch-data';
import { spell } from './spelling';

function readVersion(attributes: Members, change: Change, { launches, digestUserData }: PlanContext) {
  const { data, unknown, emptyBlocks } = toLaunchData(attributes, change.action === 'update');
  const base64 = typeof data.UserData === 'string' ? data.UserData : undefined;
  const settings: Settings = {
    content: { launch: launches.add(base64 ? { ...data, UserData: undefined } : data, false), unknown },
    userData: base64 ? { base64, digest: () => digestUserData(base64) } : undefined,
    // An unknown attribute will have some value, but an unknown block may not be there at all.
    attributes: replaceUnknowns(attributes, (path) => (isBlock(path.at(-1)) ? null : UNKNOWN)),
    spell: (field) => spell(field, change),
  };
  return { settings, data, emptyBlocks };
}

/** In a new template, what is unknown only because the provider computes it is not set. */
function plannedAttributes(change: Change, { configuration }: PlanContext): Members {
  if (!isNew(change)) return change.after;
  const isComputed = (path: Path) => COMPUTED.has(String(path.at(-1))) && configuration.omits(change, path);
  return asMembers(replaceUnknowns(change.after, (path) => (isComputed(path) ? null : UNKNOWN)));
}

/** The latest version, and an older one when drift shows it. */
function storedVersions(change: Change, latest: Settings | undefined, context: PlanContext): Map<number, Settings> {
  const stored = new Map<number, Settings>();
  const drifted = context.drift(change)?.before;
  const [earlier, number] = [drifted, change.before].map((side) => asNumber(side?.latest_version));
  if (drifted && earlier && earlier !== number) stored.set(earlier, readVersion(drifted, change, context).settings);
  if (latest && number) stored.set(number, latest);
  return stored;
}

function defaultAfter(change: Change): PlannedTemplate['defaultAfter'] {
  const moves = isNew(change) || (change.action === 'update' && change.after.update_default_version === true);
  return moves ? 'newest' : asNumber(change.after.default_version);
}

/** The provider writes no version for an edit of `maintenance_options` alone. */
const writesVersion = (name: Path[number] | undefined): boolean => name !== 'maintenance_options';

export function readTemplate(change: Change, context: PlanContext): PlannedTemplate {
  const { action, before: old } = change;
  const planned = plannedAttributes(change, context);
  const isEdited = action !== 'keep' && action !== 'delete';
  const before = action === 'create' ? undefined : readVersion(old, change, context);
  const written = isEdited ? readVersion(planned, change, context) : undefined;

  function edit(name: string): Differs {
    if (NOT_VERSIONED.has(name)) return 'no';
    // In an attribute of a newer provider, even `false` for nothing is an edit.
    const isStrange = !EC2_NAMES.has(name) && planned[name] !== UNKNOWN;
    return isStrange && before?.data[name] !== written?.data[name] ? 'yes' : differs(old[name], planned[name]);
  }

  const names = isEdited ? uniq([...Object.keys(old), ...Object.keys(planned)]) : [];
  const edited = names.filter((name) => edit(name) !== 'no');
  const sent = edited.filter(writesVersion);
  const impure = impureAttributes(change, sent, context);
  const hasSettled = (path: Path) =>
    action === 'update' && at(old, ...path) && differs(at(old, ...path), at(planned, ...path)) === 'no';

  return {
    action,
    latest: asNumber(old.latest_version),
    stored: storedVersions(change, before?.settings, context),
    before: before?.settings,
    after: (action === 'keep' ? before : written)?.settings,
    writes: isNew(change) || impure.length > 0 ? 'yes' : anyDiffers(sent.map(edit)),
    unknownNumbers: (['latest', 'default'] as const).filter((which) => change.after[`${which}_version`] === UNKNOWN),
    defaultBefore: asNumber(old.default_version),
    defaultAfter: defaultAfter(change),
    edited,
    emptyBlocks: (written?.emptyBlocks ?? []).filter((path) => writesVersion(path[0]) && !hasSettled(path)),
    impure,
    ...context.subject(change),
  };
}
