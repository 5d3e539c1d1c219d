/** A template's history as data: each real change, and each run of versions that change nothing. */

import { causeOfVersions } from '../../attribution/culprit';
import { perDayOf } from '../../history/loops';
import { versionHistory } from '../../history/template-history';
import type { Difference } from '../../launch/diff';
import type { Cause } from '../../model/finding';
import type { Template } from '../../model/inventory';
import { templateResource } from '../../model/resources';
import type { Version } from '../../model/version';
import type { Context } from '../../usage/context';
import { instancesByVersion } from '../../usage/needed-versions';
import { last, pairs, runsBy, type Some } from '../../util/collections';
import { iso } from '../../util/time';
import { type Selection, select } from './selection';

export interface Entry {
  /**
   * `after-gap`: the version below is not stored, so its differences are against an older one, and are not judged.
   * `side-by-side`: equal to the version below, but not a no-op, since the two are kept for different groups.
   */
  kind: 'first' | 'change' | 'after-gap' | 'no-change' | 'side-by-side';
  from: number;
  to: number;
  firstAt: string;
  lastAt: string;
  perDay?: number;
  cause: Cause;
  /** The role session that wrote a single version. */
  session?: string;
  comparedWith?: number;
  differences?: Difference[];
  /** What made no-ops look different. */
  spelling?: string[];
}

function allEntries(template: Template, context: Context): Entry[] {
  const history = versionHistory(template, context);
  const span = (versions: Some<Version>) => ({
    from: versions[0].number,
    to: last(versions).number,
    firstAt: iso(versions[0].at),
    lastAt: iso(last(versions).at),
    cause: causeOfVersions(versions, template, context, 'own calls'),
    session: versions.length === 1 ? versions[0].session : undefined,
  });
  const noops = new Set(history.noops.map(({ version }) => version));
  function equalEntry(versions: Some<Version>): Entry {
    const before = history.numbered(versions[0].number - 1) as Version;
    const steps = pairs([before, ...versions]).map((pair) => history.compare(...pair));
    return {
      kind: noops.has(versions[0]) ? 'no-change' : 'side-by-side',
      ...span(versions),
      perDay: perDayOf(versions),
      spelling: history.fields(steps),
    };
  }
  return history.runs().flatMap(([head, ...equal], index, runs): Entry[] => {
    const before = runs[index - 1]?.at(-1);
    const kind = !before ? 'first' : before.number === head.number - 1 ? 'change' : 'after-gap';
    const differences = before && history.differences(history.compare(before, head));
    const entry: Entry = { kind, ...span([head]), comparedWith: before?.number, differences };
    return [entry, ...runsBy(equal, (version) => noops.has(version)).map(equalEntry)];
  });
}

export function templateHistory(template: Template, context: Context, selection: Selection = {}) {
  const { noops, changes } = versionHistory(template, context);
  return {
    resource: templateResource(template),
    storedVersions: template.versions.length,
    realChanges: changes.length,
    noopCount: noops.length,
    defaultVersion: template.defaultVersion,
    latestVersion: context.numberOf(template, '$Latest'),
    inUse: context.usesOf(template).map(({ resource, reference }) => ({
      version: context.numberOf(template, reference.version),
      asksFor: reference.version,
      by: resource,
    })),
    /** An Auto Scaling group has the same name, and may be what was meant. */
    sharesNameWithGroup: context.group(template.name) && (true as const),
    running: instancesByVersion(template, context),
    ...select(allEntries(template, context), selection),
  };
}

export type TemplateHistory = ReturnType<typeof templateHistory>;
