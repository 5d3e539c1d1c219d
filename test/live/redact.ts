/** Takes out of saved text what identifies an account or a person. */
const OWN_ACCOUNT = '111122223333';

/** The digits that end a UUID are not an account id. */
const ACCOUNT_ID = /(?<![\da-f]|-[\da-f]{4}-[\da-f]{4}-)\d{12}(?![\da-f])/g;

const REPLACEMENTS: [RegExp, string][] = [
  // The id of an access key, a role or a user encodes the account id. A role's may end in the session's name.
  [/\b(AKIA|ASIA|AROA|AIDA)[A-Z\d]{12,}(:[\w+=,.@-]+)?/g, '$1EXAMPLE'],
  [/(:assumed-role\/[\w+=,.@-]+\/|:(?:federated-)?user\/)[\w+=,.@/-]+/g, '$1someone'],
  // CloudTrail's events are JSON inside a JSON string, so their quotes may be escaped.
  [/("(?:userName|sourceIdentity|userId)\\?": ?\\?")[^"\\]+/gi, '$1someone'],
  [/("sourceIPAddress\\?": ?\\?")[\da-f.:]+(?=\\?")/g, '$1192.0.2.1'],
  [/("sessionToken\\?": ?\\?")[^"\\]+/gi, '$1removed'],
];

/** Each account gets the same made-up id in all that one redactor is given. */
export function redactor(account: string) {
  const madeUp = new Map([[OWN_ACCOUNT, OWN_ACCOUNT]]);
  function replace(id: string) {
    if (!madeUp.has(id)) madeUp.set(id, String(444455550000 + madeUp.size));
    return madeUp.get(id) as string;
  }
  return (text: string) =>
    REPLACEMENTS.reduce(
      (redacted, [pattern, replacement]) => redacted.replace(pattern, replacement),
      text.replaceAll(account, OWN_ACCOUNT).replace(ACCOUNT_ID, replace),
    );
}
