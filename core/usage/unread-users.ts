/** The kinds of user that were not read completely, and so could need any version of a template. */
import type { Template } from '../model/inventory';
import { hasFailed, type Read } from '../model/read';
import type { Gap } from '../model/report';
import { SOURCES } from '../model/sources';
import { groupBy } from '../util/collections';
import { list } from '../util/text';
import type { Context } from './context';
import { USER_KIND_NAMES, USER_KINDS, type UserKindName } from './user-kinds';

export interface UnreadUsers {
  kind: UserKindName;
  /** What is missing, such as "Spot fleets", and why. */
  what: string;
  why: string;
  gaps: Gap[];
}

function whyUnread(read: Read, gaps: Gap[]): string | undefined {
  if (gaps.length > 0 || hasFailed(read)) return 'the read was incomplete';
  if (read.extent === 'whole') return undefined;
  if (read.why === 'left out') return 'left out by skipSources';
  return read.why === 'not given' ? 'not in the saved input' : 'saved without CapturedAt, so the list may be filtered';
}

/** What filtered saved input leaves unknown about the versions that instances run. */
function unknownVersions(kind: UserKindName, template: Template, context: Context): string | undefined {
  if (kind === 'instances') {
    const unknown = context.inventory.instances.filter(
      ({ templateId, version }) => templateId === template.id && !version,
    );
    return unknown.length > 0 ? `the version of instance ${list(unknown.map(({ id }) => id))}` : undefined;
  }
  // The instances' own tags also cover those of a group.
  if (kind !== 'groups' || context.read('instances').extent === 'whole') return undefined;
  const unlisted = context.inventory.groups.filter(
    ({ instances, references }) => !instances && context.templates(references).includes(template),
  );
  return unlisted.length > 0 ? `the instances of ${list(unlisted.map(({ name }) => name))}` : undefined;
}

export const unreadUsers = (template: Template, context: Context): UnreadUsers[] =>
  USER_KIND_NAMES.flatMap((kind): UnreadUsers[] => {
    const { plural, judged, moves } = USER_KINDS[kind];
    const hasOwnUsers = context.users.some(({ source, resource }) => source === kind && resource.type === judged?.type);
    for (const source of moves && hasOwnUsers ? [kind, moves] : [kind]) {
      const gaps = context.inventory.gaps.filter((gap) => gap.source === source);
      const why = whyUnread(context.read(source), gaps);
      if (why) return [{ kind, what: source === kind ? plural : SOURCES[source].noun, why, gaps }];
    }
    const what = unknownVersions(kind, template, context);
    return what ? [{ kind, what, why: 'not in the saved input', gaps: [] }] : [];
  });

/** "EC2 fleets and Spot fleets (not in the saved input); lone instances (the read was incomplete)". */
export const describeUnreadUsers = (unread: UnreadUsers[]): string =>
  [...groupBy(unread, ({ why }) => why)]
    .map(([why, alike]) => {
      const kinds = alike.map(({ what }) => what);
      return `${list(kinds, kinds.length)} (${why})`;
    })
    .join('; ');
