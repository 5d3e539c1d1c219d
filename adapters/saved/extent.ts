/**
 * How much of each source the saved files hold. People filter what they save, so only a file with `CapturedAt` is a
 * complete read: of the keys that it holds, and for the users in it. A user in another file may be of another time.
 */

import { uniq } from 'es-toolkit';
import { resourceKey } from '../../core/model/finding';
import type { Inventory, Template } from '../../core/model/inventory';
import { FILTERED, NOT_GIVEN, type Read, readsDespite, type SourceRead, WHOLE } from '../../core/model/read';
import { settingsSchema } from '../../core/model/settings';
import type { Source } from '../../core/model/sources';
import { Context } from '../../core/usage/context';
import { USER_SOURCES, type User } from '../../core/usage/users';
import { groupBy } from '../../core/util/collections';
import { hashValue } from '../../core/util/hash';
import type { SavedDocument } from './document';

function readIn({ Snapshot, given, CapturedAt }: SavedDocument, source: Source): SourceRead {
  return Snapshot?.reads[source] ?? (given.includes(source) ? (CapturedAt ? WHOLE : FILTERED) : NOT_GIVEN);
}

/** Of several files' reads, the one that comes first here counts. */
const PRECEDENCE = ['whole', 'sampled', 'failed', 'filtered', 'left out', 'not given'];
const precedence = (read: Read): number => PRECEDENCE.indexOf(read.extent === 'whole' ? 'whole' : read.why);

const DEFAULTS = settingsSchema.parse({});

const listUsers = (inventory: Inventory): User[] => new Context(inventory, DEFAULTS).users;
const fingerprint = ({ source, id, references, launchOptions }: User) =>
  hashValue([source, id, references, launchOptions]);

/**
 * Gives the read that some complete files make. It is whole only for the users that one of them holds unchanged.
 * Each template can have a file of its own, so a user is looked up only when a rule asks about it.
 */
function wholeReads(
  inventory: Inventory,
  documents: SavedDocument[],
  alone: (document: SavedDocument) => Inventory,
): (files: SavedDocument[]) => Read {
  if (documents.length === 1) return () => WHOLE;
  const byResource = groupBy(listUsers(inventory), ({ resource }) => resourceKey(resource));
  const hasUsers = ({ items }: SavedDocument) => USER_SOURCES.some((source) => items[source].length > 0);
  const holders = groupBy(
    documents
      .filter(hasUsers)
      .flatMap((document) => listUsers(alone(document)).map((user) => ({ document, user: fingerprint(user) }))),
    ({ user }) => user,
  );
  return (files) => {
    const complete = new Set(files);
    const isHeld = (user: User) => holders.get(fingerprint(user))?.some(({ document }) => complete.has(document));
    return { extent: 'whole', isForUser: (key) => byResource.get(key)?.every(isHeld) ?? false };
  };
}

/** `merge` gives the records of some files as an inventory. This adds how much of each source and template they are. */
export function withExtents(documents: SavedDocument[], merge: (documents: SavedDocument[]) => Inventory): Inventory {
  const inventory = merge(documents);
  const wholeIn = wholeReads(inventory, documents, (document) => merge([document]));

  function combined(source: Source, key?: string): Read {
    const reads = documents.map((document) => {
      const { byKey = {}, ...read } = readIn(document, source);
      return { document, read: (key !== undefined && Object.hasOwn(byKey, key) && byKey[key]) || read };
    });
    const complete = reads.filter(({ read }) => read.extent === 'whole').map(({ document }) => document);
    if (complete.length > 0) return wholeIn(complete);
    return reads.map(({ read }) => read).sort((a, b) => precedence(a) - precedence(b))[0] ?? NOT_GIVEN;
  }
  const reads = readsDespite(inventory.gaps, (source) => {
    const keys = uniq(documents.flatMap((document) => Object.keys(readIn(document, source).byKey ?? {})));
    if (keys.length === 0) return combined(source);
    return { ...combined(source), byKey: Object.fromEntries(keys.map((key) => [key, combined(source, key)])) };
  });

  const holders = groupBy(
    documents
      .filter(({ CapturedAt }) => CapturedAt)
      .flatMap((document) => uniq(document.items.versions.map(({ id }) => id)).map((id) => ({ id, document }))),
    ({ id }) => id,
  );
  function withExtent(template: Template): Template {
    const files = holders.get(template.id)?.map(({ document }) => document);
    return files && template.read === FILTERED ? { ...template, read: wholeIn(files) } : template;
  }
  return { ...inventory, reads, templates: inventory.templates.map(withExtent) };
}
