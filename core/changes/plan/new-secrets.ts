import type { Secret } from '../../launch/user-data/digest';
import { unpack } from '../../launch/user-data/unpack';
import { readText } from '../../secrets/read-text';
import type { PlannedTemplate, UserDataText } from './plan';

/** Each secret with the text of its line, so that one which only moved is known again. */
function withLines(userData: UserDataText | undefined): { secret: Secret; key: string }[] {
  const secrets = userData?.digest().secrets ?? [];
  if (!userData || secrets.length === 0) return [];
  const { pieces, unzipper } = unpack(userData.base64);
  const parts = new Map<number | undefined, string>();
  for (const piece of pieces) {
    if (piece.role === 'body') parts.set(piece.part, readText(piece.content, unzipper) ?? '');
  }
  return secrets.map((secret) => {
    const line = parts.get(secret.part)?.split('\n')[secret.line - 1] ?? '';
    return { secret, key: `${secret.kind}\n${line.trim()}` };
  });
}

/** The credentials in the new user data that the old one did not hold. */
export function newSecrets({ edited, before, after }: PlannedTemplate): Secret[] {
  const found = edited.includes('user_data') ? withLines(after?.userData) : [];
  if (found.length === 0) return [];
  const old = new Set(withLines(before?.userData).map(({ key }) => key));
  return found.flatMap(({ secret, key }) => (old.has(key) ? [] : secret));
}
