/** What an apply does to one `aws_launch_template`. */
import { once, uniq } from 'es-toolkit';
import { isNew, type LaunchSettings, type TemplateChange } from '../../../core/changes/change';
import { type Edit, treatmentOf } from '../../../core/changes/edits';
import { Field } from '../../../core/changes/field';
import type { Path } from '../../../core/changes/model';
import { isRecord } from '../../../core/util/collections';
import { asList, asMembers, asNumber, asText, at, type Members } from '../values';
import { COMPUTED, EC2_NAMES, isBlock } from './attributes';
import type { PlanContext } from './context';
import { anyDiffers, contains, differs, type PlanEntry, replaceUnknowns, UNKNOWN } from './entries';
import { spell, toLaunchData } from './launch-data';
import { LAUNCH_TEMPLATE } from './tables';

function readVersion(attributes: Members, entry: PlanEntry, { launches, digestUserData }: PlanContext) {
  const { data, unknown, emptyBlocks } = toLaunchData(attributes, entry.action === 'update');
  const base64 = typeof data.UserData === 'string' ? data.UserData : undefined;
  // An unknown attribute will have some value, but an unknown block may not be there at all.
  const given = once(() => replaceUnknowns(attributes, (path) => (isBlock(path.at(-1)) ? null : UNKNOWN)));
  const settings: LaunchSettings = {
    content: { launch: launches.add(base64 ? { ...data, UserData: undefined } : data, false), unknown },
    userData: base64 ? { base64, digest: () => digestUserData(base64) } : undefined,
    setting: (name) => new Field(given()).get(name),
    spell: (field) => spell(field, entry),
  };
  return { settings, data, emptyBlocks };
}

/** In a new template, what is unknown only because the provider computes it is not set. */
function plannedAttributes(entry: PlanEntry, { configuration }: PlanContext): Members {
  if (!isNew(entry)) return entry.after;
  const isComputed = (path: Path) => COMPUTED.has(String(path.at(-1))) && configuration.omits(entry, path);
  return asMembers(replaceUnknowns(entry.after, (path) => (isComputed(path) ? null : UNKNOWN)));
}

/** The latest version, and an older one when drift shows it. */
function storedVersions(entry: PlanEntry, latest: LaunchSettings | undefined, context: PlanContext) {
  const stored = new Map<number, LaunchSettings>();
  const drifted = context.drift(entry)?.before;
  const [earlier, number] = [drifted, entry.before].map((side) => asNumber(side?.latest_version));
  if (drifted && earlier && earlier !== number) stored.set(earlier, readVersion(drifted, entry, context).settings);
  if (latest && number) stored.set(number, latest);
  return stored;
}

function defaultAfter(entry: PlanEntry): TemplateChange['defaultAfter'] {
  const moves = isNew(entry) || (entry.action === 'update' && entry.after.update_default_version === true);
  return moves ? 'newest' : asNumber(entry.after.default_version);
}

/** Each attribute at or below this path, with its value. */
function attributesAt(path: Path, value: unknown): [Path, unknown][] {
  if (!isBlock(path.at(-1))) return [[path, value]];
  return asList(value).flatMap((block, index) =>
    Object.entries(asMembers(block)).flatMap(([name, member]) => attributesAt([...path, index, name], member)),
  );
}

const textOf = ([name]: Path, value: unknown): string =>
  name === 'user_data' && typeof value === 'string' ? Buffer.from(value, 'base64').toString() : JSON.stringify(value);

/** The edited attributes that come from the clock or from chance. A plan does not name the functions that it calls. */
function impureAttributes(entry: PlanEntry, edits: Edit[], { configuration, timestamp }: PlanContext): Path[] {
  function isImpure([path, value]: [Path, unknown]): boolean {
    if (!value) return false;
    if (!contains(value, UNKNOWN)) return timestamp !== undefined && textOf(path, value).includes(timestamp);
    // Only an impure function is unknown without a reference.
    const expression = configuration.expression(entry, path);
    return isRecord(expression) && Object.keys(expression).length === 0;
  }

  const attributes = edits.flatMap(({ field }) => attributesAt([field], entry.after[field]));
  return attributes.filter(isImpure).map(([path]) => path);
}

export function readTemplate(entry: PlanEntry, context: PlanContext): TemplateChange {
  const { action, before: old } = entry;
  const planned = plannedAttributes(entry, context);
  const isEdited = action !== 'keep' && action !== 'delete';
  const before = action === 'create' ? undefined : readVersion(old, entry, context);
  const written = isEdited ? readVersion(planned, entry, context) : undefined;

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
  const impure = impureAttributes(entry, sent, context);
  const writes =
    isNew(entry) || impure.length > 0 ? 'yes' : anyDiffers(sent.map(({ doubt }) => (doubt ? 'maybe' : 'yes')));
  const hasSettled = (path: Path) =>
    action === 'update' && at(old, ...path) && differs(at(old, ...path), at(planned, ...path)) === 'no';
  const repeats = (path: Path) => writes !== 'no' && path[0] !== 'maintenance_options' && !hasSettled(path);

  return {
    kind: 'template',
    ...context.resourceChange(entry),
    inAccount: { id: asText(old.id), name: asText(old.name) },
    edits,
    before: before?.settings,
    after: (action === 'keep' ? before : written)?.settings,
    writes,
    latest: asNumber(old.latest_version),
    stored: storedVersions(entry, before?.settings, context),
    defaultBefore: asNumber(old.default_version),
    defaultAfter: defaultAfter(entry),
    hasUnknownNumbers: [entry.after.latest_version, entry.after.default_version].includes(UNKNOWN),
    groupsMoveLater: action === 'update' && writes !== 'no' && entry.after.latest_version !== UNKNOWN,
    emptyBlocks: (written?.emptyBlocks ?? []).filter(repeats).map((path) => ({ path })),
    impure,
  };
}
