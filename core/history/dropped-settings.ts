/** Versions that lack most settings of an earlier one, as happens when a call names no source version. */

import { omitBy } from 'es-toolkit';
import { canonical } from '../launch/canonical';
import type { Template } from '../model/inventory';
import type { Version } from '../model/version';
import type { Context } from '../usage/context';
import { byText } from '../util/collections';
import { windowStart } from './loops';
import { isRancherTemplate, versionHistory } from './template-history';

export interface Drop {
  before: Version;
  version: Version;
  fields: string[];
}

const FEWEST_DROPPED = 3;

const isBlank = (value: unknown): boolean =>
  value === '' || (typeof value === 'object' && Object.keys(value ?? {}).length === 0);

const withUserData = (names: string[], { userData }: Version) => (userData ? [...names, 'UserData'] : names);

/** The top-level settings that `version` lacks, when they are many. A default that was spelled out is no loss. */
export function droppedSettings(before: Version, version: Version): string[] | undefined {
  const had = withUserData(Object.keys(canonical(before.launch.data)), before);
  const written = Object.keys(omitBy(version.launch.data, isBlank));
  const has = withUserData(written, version);
  const dropped = had.filter((name) => !has.includes(name)).sort(byText);
  return dropped.length >= FEWEST_DROPPED && dropped.length >= had.length / 2 ? dropped : undefined;
}

/** The edit that wrote this version, if it was made recently and dropped most settings. */
export function recentDrop(version: Version, template: Template, context: Context): Drop | undefined {
  if (version.at < windowStart(context) || isRancherTemplate(template)) return undefined;
  const step = versionHistory(template, context).edits.findLast((edit) => edit.version === version);
  const fields = step && droppedSettings(step.before, version);
  return fields && { before: step.before, version, fields };
}
