import type { Version } from '../model/version';
import { countWhile } from '../util/bisect';

export const holdsSecret = ({ userData }: Version): boolean => Boolean(userData?.secrets.length);

/** Finds a version among those of a template, which come oldest first. */
export function versionNumbered(versions: readonly Version[], number: number | undefined): Version | undefined {
  const version = versions[countWhile(versions, (other) => other.number < (number ?? 0))];
  return version?.number === number ? version : undefined;
}
