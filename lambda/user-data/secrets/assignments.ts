import { matchAt } from '../match-at';
import type { Match } from './match';
import { isExpansion, isPassword, isPasswordHash, isToken } from './values';

const PASSWORD_NAME = /(?:password|passwd|passphrase|(?<![a-z])pass|(?:db|ssh|admin|root)pass|[_.-]pwd)\d?$/i;
const TOKEN_NAME =
  /(?:secret|token|(?:api|app|secret|access|private|license|auth|account|encryption|master|signing)[_.-]?key|key_base)\d?$/i;
/** Masked but never reported: as often as not these hold something harmless. */
const DOUBTFUL_NAME =
  /(?:^pwd|[_-]pw|key|auth|credentials?|creds|psk|(?:password|secret|token)[_-]?(?:b64|base64|value))$/i;
const HARMLESS_NAME =
  /(?:nopasswd|chpasswd|proxy_pass|cgi_pass|(?:client|next|starting|idempotency|action|creation)[_-]?token)$|public|pull[_-]?secret|existing[_-]?secret/i;

const JOIN_TOKEN_NAME = /(?:k3s|rke2|k0s|kubeadm|bootstrap|join|discovery|swarm)[\w.-]*(?:token|secret)$/i;
/** Names that mean a join token only in a script that joins a cluster. */
const PLAIN_TOKEN_NAME = /^-*(?:(?:agent|node|cluster|server|worker)[_-]?)?token$|^-*cluster[_-]secret$/i;
const JOINS_CLUSTER = /k3s|rke2|k0s|kubeadm|microk8s|JoinConfiguration|swarm join/i;

/** A name with a telling word in it, up to where its value starts: shell, YAML, TOML, JSON, PowerShell and flags. */
const ASSIGNMENT =
  /(?:pass|pw|secret|token|key|auth|cred|psk)[\w.-]{0,12}?(?<close>\\?["']\]?)?(?<operator>[ \t]{0,40}(?:=>|:=|=(?!=)|:-?)[ \t]{0,40}|[ \t]{1,40}(?:\\\r?\n[ \t]{0,40})?)/gi;
const QUOTED = /"((?:[^"\\]|\\.){0,8192})"|'([^']{0,8192})'|\\"([^"\n]{0,8192})\\"/sy;
const BLOCK = /[|>][+-]?\r?\n([ \t]+)\S.*(?:\r?\n\1.*)*/y;
const WORD = /\S*/y;
const LINE = /.*/y;
const SECRET_ID = /(?:--secret-id|-SecretId|--name)[ =]["']?\$\{?(\w+)/g;

interface Value {
  /** What is judged. The stretch that is masked can be longer. */
  text: string;
  quote: string;
  start: number;
  end: number;
}

/** Literals given to a name such as PASSWORD, SECRET, TOKEN or API_KEY. */
export function assignmentMatches(text: string): Match[] {
  const matches: Match[] = [];
  const joinsCluster = JOINS_CLUSTER.test(text);
  const secretIds = new Set(Array.from(text.matchAll(SECRET_ID), ([, variable]) => variable));
  // A name inside an unquoted value is part of that value. Passing over it also keeps the search linear.
  let readUpTo = 0;

  for (const found of text.matchAll(ASSIGNMENT)) {
    if (found.index < readUpTo) continue;
    const { close = '', operator = '' } = found.groups ?? {};
    const valueStart = found.index + found[0].length;
    const { name, before } = nameBefore(text, valueStart - operator.length - close.length);
    const kind = kindOf(name, joinsCluster);
    const sign = operator.replace('\\', '').trim();
    if (!kind || secretIds.has(name)) continue;
    if (sign === '' && (!name.startsWith('-') || close || text[valueStart] === '-')) continue;
    // As in an ARN, a URL or a volume.
    if (operator === ':' && !close) continue;

    const runsToLineEnd = sign !== '' && sign !== operator && !close && /^\s*(?:- )?$/.test(before);
    const value = readValue(text, valueStart, runsToLineEnd);
    if (!value) continue;
    if (!value.quote) readUpTo = value.end;

    const comparison = close !== '' && before.endsWith('$');
    const prose = sign === ':' && !close && !runsToLineEnd;
    const code =
      !value.quote &&
      (/[([]/.test(value.text) || (/^[a-z]+$/i.test(value.text) && / =|[(,] ?$/.test(before + operator)));
    const looksReal = kind === 'password' && !prose ? isPassword : isToken;
    const reportable = (kind === 'password' || kind === 'secret or token') && !comparison && !code;
    matches.push({
      kind,
      start: value.start,
      end: value.end,
      reported: reportable && looksReal(value.text, value.quote),
    });
  }
  return matches;
}

/** The name that ends at `end`, and what comes before it on its line. */
function nameBefore(text: string, end: number): { name: string; before: string } {
  const stretch = text.slice(Math.max(0, end - 120), end);
  let start = stretch.length;
  while (/[\w.-]/.test(stretch[start - 1] ?? '')) start--;
  return { name: stretch.slice(start), before: stretch.slice(stretch.lastIndexOf('\n') + 1, start) };
}

function kindOf(name: string, joinsCluster: boolean): string | undefined {
  if (HARMLESS_NAME.test(name)) return undefined;
  if (JOIN_TOKEN_NAME.test(name) || (joinsCluster && PLAIN_TOKEN_NAME.test(name))) return 'join token';
  if (PASSWORD_NAME.test(name)) return 'password';
  if (TOKEN_NAME.test(name)) return 'secret or token';
  return DOUBTFUL_NAME.test(name) ? 'value' : undefined;
}

/** The value at `start`, unless it is plainly no literal. */
function readValue(text: string, start: number, runsToLineEnd: boolean): Value | undefined {
  const opening = text.slice(start, start + 40);
  if (/^\\?"?\\?(?:\$[({]|`|\{\{)|^(?:[\s({[]|$)|^\\?\$\w/.test(opening) && !isPasswordHash(opening)) return undefined;

  const quoted = matchAt(QUOTED, text, start);
  if (quoted) {
    const inner = quoted[1] ?? quoted[2] ?? quoted[3] ?? '';
    const quote = quoted[2] === undefined ? '"' : "'";
    const innerStart = start + (quoted[0].length - inner.length) / 2;
    // In `echo "Token: "` the quote ends a string and starts none.
    if (/^\s/.test(inner) || isPlain(inner, quote)) return undefined;
    if (inner) return { text: inner, quote, start: innerStart, end: innerStart + inner.length };
    if (!/^(?:"""|''')/.test(opening)) return undefined;
    const closing = text.indexOf(opening.slice(0, 3), start + 3);
    const end = closing < 0 ? text.length : closing;
    return { text: text.slice(start + 3, end).trim(), quote: '', start: start + 3, end };
  }

  const block = matchAt(BLOCK, text, start)?.[0];
  const raw = block ?? matchAt(runsToLineEnd ? LINE : WORD, text, start)?.[0] ?? '';
  const judged = block ? block.slice(2).trim() : trimPunctuation(raw.split(/\s#|[;&]/, 1)[0] ?? '');
  if (isPlain(judged, '') && judged.length + 2 >= raw.length) return undefined;
  return { text: judged, quote: '', start, end: start + raw.length };
}

/** Safe to show, and worth showing in a diff. */
const isPlain = (value: string, quote: string): boolean =>
  /^(?:true|false|yes|no|null)$/i.test(value) || (/^\$\{?[A-Za-z_:]+\}?$/.test(value) && isExpansion(value, quote));

/** Drops what closes the string, list or call around a value. */
function trimPunctuation(value: string): string {
  let end = value.length;
  while (/["',)}\\\s]/.test(value[end - 1] ?? '')) end--;
  return value.slice(0, end);
}
