/** Finds the resource that another one refers to. */

import { stringify } from 'safe-stable-stringify';
import { groupBy } from '../../../core/util/collections';
import { perObject } from '../../../core/util/per-object';
import type { Manifest, Side } from './manifest';

/** Overlays repeat names, so the nearest place with a match decides. */
const placesOf = ({ file, scope = '' }: Manifest): string[] => [
  `scope ${file} ${scope}`,
  `file ${file}`,
  `folder ${file.replace(/[^/]*$/, '')}`,
  'all',
];

/** Past this many with one name, none is taken to be the one that is meant. */
const MOST_NAMESAKES = 100;

/** Gives the resource that has one of the `wanted` keys, where exactly one does. Earlier keys are tried first. */
type Find = (from: Manifest, wanted: string[], fits?: (found: Manifest) => boolean) => Manifest | undefined;

/** One key, or none when a part is missing. */
export const keyOf = (...parts: unknown[]): string[] => (parts.every(Boolean) ? [stringify(parts)] : []);

/** `keysOf` gives the ways in which a resource can be referred to. */
export const finder = (keysOf: (manifest: Manifest) => string[]): ((side: Side) => Find) =>
  perObject(({ manifests }: Side): Find => {
    const entries = manifests.flatMap((manifest) =>
      [...new Set(keysOf(manifest))].flatMap((key) =>
        placesOf(manifest).map((place) => ({ at: place + key, manifest })),
      ),
    );
    const index = groupBy(entries, ({ at }) => at);
    return (from, wanted, fits = () => true) => {
      for (const at of placesOf(from).flatMap((place) => wanted.map((key) => place + key))) {
        const namesakes = index.get(at) ?? [];
        if (namesakes.length > MOST_NAMESAKES) return undefined;
        const [found, second] = namesakes.map(({ manifest }) => manifest).filter(fits);
        if (found) return second ? undefined : found;
      }
      return undefined;
    };
  });

export const objectName = ({ root }: Manifest): unknown => root.get('metadata', 'name').written;

const byName = finder((manifest) => keyOf(manifest.kind, objectName(manifest)));

/** For a Kubernetes reference. A resource in another namespace is never the one that is meant. */
export const findByName = (side: Side, from: Manifest, kind: unknown, name: unknown): Manifest | undefined =>
  byName(side)(from, keyOf(kind, name), (found) => sharesScope(from, found));

/** A manifest that names no namespace gets one when it is applied, so it may be in any. */
export const sharesScope = (a: Manifest, b: Manifest): boolean => !a.scope || !b.scope || a.scope === b.scope;
