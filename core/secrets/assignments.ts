import type { Match } from './match';
import { readValue, type Value } from './read-value';
import { isPassword, isToken } from './values';

const PASSWORD_NAME = /(?:password|passwd|passphrase|(?<![a-z])pass|(?:db|ssh|admin|root)pass|[_.-]pwd)\d?$/i;
const TOKEN_NAME =
  /(?:secret|token|(?:api|app|secret|access|private|license|auth|account|encryption|master|signing)[_.-]?key|key_base)\d?$/i;
/** Masked but never reported: as often as not these hold something harmless. */
const DOUBTFUL_NAME =
  /(?:^pwd|[_-]pw|key|auth|credentials?|creds|psk|(?:password|secret|token)[_-]?(?:b64|base64|value))$/i;
const HARMLESS_NAME =
  /(?:nopasswd|chpasswd|proxy_pass|cgi_pass|(?:client|next|page|starting|idempotency|action|creation)[_-]?token)$|public|pull[_-]?secret|existing[_-]?secret/i;

const JOIN_TOKEN_NAME = /(?:k3s|rke2|k0s|kubeadm|bootstrap|join|discovery|swarm)[\w.-]*(?:token|secret)$/i;
/** Names that mean a join token only in a script that joins a cluster. */
const PLAIN_TOKEN_NAME = /^-*(?:(?:agent|node|cluster|server|worker)[_-]?)?token$|^-*cluster[_-]secret$/i;
const JOINS_CLUSTER = /k3s|rke2|k0s|kubeadm|microk8s|JoinConfiguration|bootstrapToken|swarm join/i;

export const CREDENTIAL_WORD = /pass|pw|secret|token|key|auth|cred|psk/i;

/** A name with such a word in it, up to where its value starts: shell, YAML, TOML, JSON, PowerShell and flags. */
const ASSIGNMENT = new RegExp(
  String.raw`(?:${CREDENTIAL_WORD.source})[\w.-]{0,12}?(?<close>\\?["']\]?)?(?<operator>[ \t]{0,40}(?:=>|:=|=(?!=)|:-?)[ \t]{0,40}|[ \t]{1,40}(?:\\\r?\n[ \t]{0,40})?)`,
  'gi',
);
const CMDLET = /^[A-Z][a-z]+-[A-Z][A-Za-z]+$/;
/** A variable used like this holds a secret's name, whatever it is called. */
const SECRET_ID = /(?:--secret-id|-SecretId|--name)[ =]["']?\$\{?(\w+)/g;

const REPORTED_KINDS = ['password', 'secret or token'];

/** Literals given to a name such as PASSWORD, SECRET, TOKEN or API_KEY. */
export function assignmentMatches(text: string): Match[] {
  const matches: Match[] = [];
  const assignments = [...text.matchAll(ASSIGNMENT)];
  if (assignments.length === 0) return matches;
  const joinsCluster = JOINS_CLUSTER.test(text);
  const secretIds = new Set(Array.from(text.matchAll(SECRET_ID), ([, variable]) => variable));
  // A name inside an unquoted value is part of that value. Passing over it also keeps the search linear.
  let readUpTo = 0;

  for (const found of assignments) {
    if (found.index < readUpTo) continue;
    const { close = '', operator = '' } = found.groups ?? {};
    const valueStart = found.index + found[0].length;
    const { name, before } = nameBefore(text, valueStart - operator.length - close.length);
    const kind = credentialKind(name, joinsCluster);
    const sign = operator.replace('\\', '').trim();
    if (!kind || secretIds.has(name)) continue;
    // With only a space after the name, it must be a flag with a value: `--password hunter2`, not `--password --stdin`.
    const isFlagWithValue = name.startsWith('-') && !close && text[valueStart] !== '-';
    if (sign === '' && !isFlagWithValue) continue;
    const startsLine = /^\s*(?:- )?$/.test(before);
    // A bare colon inside a line separates the parts of an ARN, a URL or a volume, and assigns nothing.
    if (operator === ':' && !close && !startsLine) continue;

    // A line of a config file, such as `password = two words`, whose value runs to the end of the line.
    const isSetting = startsLine && sign !== '' && sign !== operator && !close;
    const value = readValue(text, valueStart, isSetting);
    // PowerShell's `$password = Get-Secret …` fetches the value.
    if (!value || (before.endsWith('$') && !value.quote && CMDLET.test(value.text))) continue;
    if (!value.quote) readUpTo = value.end;

    // In a comment or a message, ordinary words follow "password" too, so there only a random token counts.
    const inProse = (sign === ':' && !close && !isSetting) || (sign === '' && /#|echo /.test(before));
    // The shell's `[ "$PASSWORD" = x ]` tests the variable, and does not set it.
    const isCompared = close !== '' && before.endsWith('$');
    const looksReal = kind === 'password' && !inProse ? isPassword : isToken;
    const reported =
      REPORTED_KINDS.includes(kind) &&
      !isCompared &&
      !isCode(value, before, operator) &&
      looksReal(value.text, value.quote);
    matches.push({ kind, start: value.start, end: value.end, reported });
  }
  return matches;
}

/** A call, an index, or a variable in a language that needs no dollar sign. */
function isCode({ text, quote }: Value, before: string, operator: string): boolean {
  if (quote) return false;
  return /[()[]/.test(text) || (/^[a-z]+$/i.test(text) && (operator.includes(' =') || /[(,] ?$/.test(before)));
}

/** The name that ends at `end`, and what comes before it on its line. */
function nameBefore(text: string, end: number): { name: string; before: string } {
  const stretch = text.slice(Math.max(0, end - 120), end);
  let start = stretch.length;
  while (/[\w.-]/.test(stretch[start - 1] ?? '')) start--;
  return { name: stretch.slice(start), before: stretch.slice(stretch.lastIndexOf('\n') + 1, start) };
}

function credentialKind(name: string, joinsCluster: boolean): string | undefined {
  if (HARMLESS_NAME.test(name)) return undefined;
  if (JOIN_TOKEN_NAME.test(name) || (joinsCluster && PLAIN_TOKEN_NAME.test(name))) return 'join token';
  if (PASSWORD_NAME.test(name)) return 'password';
  if (TOKEN_NAME.test(name)) return 'secret or token';
  return DOUBTFUL_NAME.test(name) ? 'value' : undefined;
}
