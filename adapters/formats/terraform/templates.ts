/** What an apply does to one `aws_launch_template`. */
import { once, uniq } from 'es-toolkit';
import { isNew, type LaunchSettings, type TemplateChange } from '../../../core/changes/change';
import { type Edit, treatmentOf } from '../../../core/changes/edits';
import { Field } from '../../../core/changes/field';
import type { Path } from '../../../core/changes/model';
import { asMembers, asNumber, asText, at, type Members } from '../values';
import { COMPUTED, EC2_NAMES, isBlock } from './attributes';
import { anyDiffers, differs, type PlanEntry, replaceUnknowns, UNKNOWN } from './change';
import type { PlanContext } from './context';
import { impureAttributes } from './impure';
import { toLaunchData } from './launch-data';
import { spell } from './spelling';
import { LAUNCH_TEMPLATE } from './tables';

function readVersion(attributes: Members, change: PlanEntry, { launches, digestUserData }: PlanContext) {
  const { data, unknown, emptyBlocks } = toLaunchData(attributes, change.action === 'update');
  const base64 = typeof data.UserData === 'string' ? data.UserData : undefined;
  // An unknown attribute will have some value, but an unknown block may not be there at all.
  const given = once(() => replaceUnknowns(attributes, (path) => (isBlock(path.at(-1)) ? null : UNKNOWN)));
  const settings: LaunchSettings = {
    content: { launch: launches.add(base64 ? { ...data, UserData: undefined } : data, false), unknown },
    userData: base64 ? { base64, digest: () => digestUserData(base64) } : undefined,
    setting: (name) => new Field(given()).get(name),
    spell: (field) => spell(field, change),
  };
  return { settings, data, emptyBlocks };
}

/** In a new template, what is unknown only because the provider computes it is not set. */
function plannedAttributes(change: PlanEntry, { configuration }: PlanContext): Members {
  if (!isNew(change)) return change.after;
  const isComputed = (path: Path) => COMPUTED.has(String(path.at(-1))) && configuration.omits(change, path);
  return asMembers(replaceUnknowns(change.after, (path) => (isComputed(path) ? null : UNKNOWN)));
}

/** The latest version, and an older one when drift shows it. */
function storedVersions(
  change: PlanEntry,
  latest: LaunchSettings | undefined,
  context: PlanContext,
): Map<number, LaunchSettings> {
  const stored = new Map<number, LaunchSettings>();
  const drifted = context.drift(change)?.before;
  const [earlier, number] = [drifted, change.before].map((side) => asNumber(side?.latest_version));
  if (drifted && earlier && earlier !== number) stored.set(earlier, readVersion(drifted, change, context).settings);
  if (latest && number) stored.set(number, latest);
  return stored;
}

function defaultAfter(change: PlanEntry): TemplateChange['defaultAfter'] {
  const moves = isNew(change) || (change.action === 'update' && change.after.update_default_version === true);
  return moves ? 'newest' : asNumber(change.after.default_version);
}

export function readTemplate(change: PlanEntry, context: PlanContext): TemplateChange {
  const { action, before: old } = change;
  const planned = plannedAttributes(change, context);
  const isEdited = action !== 'keep' && action !== 'delete';
  const before = action === 'create' ? undefined : readVersion(old, change, context);
  const written = isEdited ? readVersion(planned, change, context) : undefined;

  function editOf(name: string): Edit[] {
    const treatment = treatmentOf(LAUNCH_TEMPLATE, [name], old[name], planned[name]);
    // In an attribute of a newer provider, even `false` in place of nothing is an edit.
    const isNewer = !EC2_NAMES.has(name) && planned[name] !== UNKNOWN;
    const answer = isNewer && before?.data[name] !== written?.data[name] ? 'yes' : differs(old[name], planned[name]);
    if (treatment.effect === 'ignored' || answer === 'no') return [];
    return [{ field: name, path: [name], ...treatment, doubt: answer === 'maybe' ? 'unknown' : undefined }];
  }

  const edits = isEdited ? uniq([...Object.keys(old), ...Object.keys(planned)]).flatMap(editOf) : [];
  const sent = edits.filter(({ effect }) => effect === 'writes-version');
  const impure = impureAttributes(
    change,
    sent.map(({ field }) => field),
    context,
  );
  const writes =
    isNew(change) || impure.length > 0 ? 'yes' : anyDiffers(sent.map(({ doubt }) => (doubt ? 'maybe' : 'yes')));
  const hasSettled = (path: Path) =>
    action === 'update' && at(old, ...path) && differs(at(old, ...path), at(planned, ...path)) === 'no';
  const repeats = (path: Path) => writes !== 'no' && path[0] !== 'maintenance_options' && !hasSettled(path);

  return {
    kind: 'template',
    ...context.resourceChange(change),
    inAccount: { id: asText(old.id), name: asText(old.name) },
    edits,
    before: before?.settings,
    after: (action === 'keep' ? before : written)?.settings,
    writes,
    latest: asNumber(old.latest_version),
    stored: storedVersions(change, before?.settings, context),
    defaultBefore: asNumber(old.default_version),
    defaultAfter: defaultAfter(change),
    hasUnknownNumbers: [change.after.latest_version, change.after.default_version].includes(UNKNOWN),
    groupsMoveLater: action === 'update' && writes !== 'no' && change.after.latest_version !== UNKNOWN,
    emptyBlocks: (written?.emptyBlocks ?? []).filter(repeats).map((path) => ({ path })),
    impure,
  };
}
