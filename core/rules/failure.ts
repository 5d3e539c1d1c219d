/** What every finding about a failure adds: the version concerned and, where an edit is the suspect, the way back. */

import { isManagingTool } from '../advice/by-tool';
import { wayBack } from '../advice/way-back';
import { causeOfVersions, describeCause, UNKNOWN } from '../attribution/culprit';
import { withMarks } from '../attribution/marks';
import { triedVersion } from '../history/moves';
import { findSuspect, type Trouble } from '../history/suspects';
import type { Evidence } from '../model/finding';
import type { Failure } from '../model/inventory';
import type { Context } from '../usage/context';
import { formatTime, list } from '../util/text';
import { iso } from '../util/time';
import type { Observation } from './rule';

export type ErrorEvidence = { errorCode?: string; errorMessage?: string };

export const errorEvidence = ({ code, message }: Partial<Failure> = {}): ErrorEvidence => ({
  errorCode: code,
  errorMessage: message,
});

export type FailureEvidence = ErrorEvidence & {
  template?: string;
  templateId?: string;
  version?: number;
  suspectVersion?: number;
  previousVersion?: number;
  /** With a suspect: the fields in which it differs from the previous version, and who wrote it when. */
  fields?: string[];
  writtenAt?: string;
  writtenBy?: string;
  /** Who makes the failing calls, where `cause` names someone else or nobody. */
  caller?: string;
};

export type FailureObservation<E extends Evidence> = Observation<E> & { trouble: Trouble };

export function withSuspect<E extends Evidence>(
  { trouble, ...seen }: FailureObservation<E>,
  context: Context,
): Observation<E & FailureEvidence> {
  const { resource, cause: caller } = seen;
  const tried = triedVersion(resource, trouble.asked, context);
  const template = tried?.template ?? (resource.type === 'launch-template' ? context.template(resource) : undefined);
  const named = { template: template?.name, templateId: template?.id, version: tried?.version.number };
  const suspect = tried && findSuspect(resource, trouble, tried, context);
  if (!suspect) return { ...seen, evidence: { ...named, ...seen.evidence } };

  const { version, previous, fields } = suspect;
  const writer = causeOfVersions([version], suspect.template, context);
  // A caller whose tool is known is a better lead than a role alone.
  const cause = writer.tool === 'unknown' && caller.tool !== 'unknown' && !caller.inferred ? caller : writer;
  const manager = [caller, writer, withMarks(UNKNOWN, resource, context)].find(({ tool }) => isManagingTool(tool));
  const author = describeCause(writer);
  const edit = `version ${version.number} of ${suspect.template.name}, written ${formatTime(version.at)}${author ? ` by ${author}` : ''}`;
  return {
    ...seen,
    title: `${seen.title} The suspect is ${edit}, which changed ${list(fields, 3)}.`,
    evidence: {
      ...named,
      ...seen.evidence,
      suspectVersion: version.number,
      previousVersion: previous.version.number,
      fields,
      writtenAt: iso(version.at),
      writtenBy: writer.principal,
      caller: caller.principal === cause.principal ? undefined : caller.principal,
    },
    cause,
    fix: { ...seen.fix, stop: [wayBack(resource, suspect, manager ?? cause, context), seen.fix.stop] },
  };
}
