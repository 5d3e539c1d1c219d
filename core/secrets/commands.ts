import type { Match } from './match';
import { isPassword, isToken, startsWithReference } from './values';

interface Pattern {
  kind: string;
  /** Its `value` group is the credential. To stay linear, a repeat is bounded unless it ends the match. */
  pattern: RegExp;
  isReal: (value: string, quote: string) => boolean;
  isUnmistakable?: boolean;
}

const ARGUMENT = String.raw`(?<quote>["']?)(?<value>(?<=")[^"\n]+|(?<=')[^'\n]+|[^\s"';|&<>-][^\s"';|&<>]*)`;
/** The second half of a container's `name: NAME, value: VALUE`. */
const THEN_VALUE = String.raw`"?,?\s{1,40}"?value"?: ?${ARGUMENT}`;
/** For use where more must follow, since a failed try is made again at every later start. */
const SHORT_ARGUMENT = String.raw`(?<quote>["']?)(?<value>[^\s"'|][^\n"'|]{0,255}?)`;
const ECHO = String.raw`\b(?:echo|printf) (?:-[ne] )?`;
const PIPE = String.raw`["']? {0,9}\| {0,9}(?:sudo )?(?:/usr/s?bin/)?`;
const USER_AND_PASSWORD = String.raw`(?<quote>["']?)[\w.@$\{\}-]{1,64}:(?<value>(?<!["'][^\s"']{1,65})[^\s"'|]{1,256}|[^"'\n]{1,256}(?=["']))`;

const pattern = (kind: string, isReal: Pattern['isReal'], source: string, flags = ''): Pattern => ({
  kind,
  isReal,
  pattern: new RegExp(source, `dg${flags}`),
});
const password = (source: string, flags = '') => pattern('password', isPassword, source, flags);
const maskOnly = (kind: string, source: string) => pattern(kind, () => false, source);
const knownForm = (kind: string, source: string) => ({ ...maskOnly(kind, source), isUnmistakable: true });

const PATTERNS: Pattern[] = [
  pattern('password in a URL', isPassword, String.raw`://[^\s:/@"']{0,128}:(?<value>[^\s/"']{1,2048})@`),
  password(`${ECHO}${USER_AND_PASSWORD}${PIPE}chpasswd`),
  password(`chpasswd {0,9}<<< {0,9}${USER_AND_PASSWORD}`),
  password(`${ECHO}${SHORT_ARGUMENT}${PIPE}[^\\n|]{0,120}(?:passwd[^\\n|]{0,40} --stdin|--password-stdin)`),
  password(String.raw`\bcurl\b[^\n|;]{0,200}? (?:-u ?|--user[ =])${USER_AND_PASSWORD}`),
  password(String.raw`\b(?:mysql(?:admin|dump)?|mariadb) (?:[^\n|;&]{0,200}? )?-p${ARGUMENT}`),
  password(String.raw`\b(?:sshpass|(?:docker|podman) login(?: [^\n|;&]{1,200}?)?) -p ?${ARGUMENT}`),
  password(String.raw`\bnet user (?:"[^"\n]{1,64}"|[^\s"]{1,64}) (?:/add )?(?![/*]|\d>)${ARGUMENT}`, 'i'),
  password(`ConvertTo-SecureString (?:-(?:AsPlainText|Force|String) ){0,3}(?=["'])${ARGUMENT}`, 'i'),
  password(
    String.raw`(?:\bIDENTIFIED (?:WITH \w{1,40} )?BY|\b(?:WITH|ENCRYPTED|LOGIN) PASSWORD) (?=')${ARGUMENT}`,
    'i',
  ),
  password(String.raw`(?:\blogin \S{1,64}\s{1,9}password|\b(?:requirepass|masterauth)) ${ARGUMENT}`),
  password(`(?:PASSWORD|PASSWD)${THEN_VALUE}`),
  pattern('secret or token', isToken, `(?:SECRET|TOKEN|_KEY)${THEN_VALUE}`),
  password(String.raw`<\w{0,20}Password>\s{0,80}(?:<Value>)?(?<value>[^<\s][^<\n]{0,255})</`, 'i'),
  pattern('secret or token', isToken, `Authorization["']?(?::| =) ?["']?(?:Bearer|Basic|token) ${ARGUMENT}`, 'i'),
  pattern('AWS secret access key', isToken, String.raw`configure set \S{0,80}aws_secret_access_key ${ARGUMENT}`),
];

/** Never reported, so a scan does not spend time on them. */
const MASK_ONLY: Pattern[] = [
  maskOnly('password', String.raw`(?:[Pp]assword|PASSWORD|[Tt]oken|secret):\r?\n[ \t]{1,40}(?<value>[^\s:]+)(?!\S)`),
  knownForm('join token', String.raw`\b(?<value>[a-z\d]{6}\.[a-z\d]{16}|K10[a-f\d]{64}::[^\s"']+|SWMTKN-[\w-]+)(?!\w)`),
  knownForm('token', String.raw`(?<![\w-])(?<value>eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*)`),
  knownForm(
    'token',
    String.raw`(?:[?&](?:X-Amz-Signature|Signature|sig)=|://(?=[\w-]{20,256}[@:][^\d]))(?<value>[\w%+=-]+)`,
  ),
  // The shape of an AWS secret key, which scripts also write with no name beside it.
  maskOnly('value', String.raw`(?<![\w+/-])(?=[a-z\d+/]{0,39}[A-Z])(?<value>[A-Za-z\d+/]{40})(?![\w+/=.-])`),
];

/** The `user:password` lines of a here-document for chpasswd, or of cloud-config's `chpasswd` list. */
const CHPASSWD_LIST =
  /chpasswd(?: {0,9}<<-? ?["']?\w{1,40}["']?|:(?:\r?\n.{0,40}expire:.{0,10})?\s{1,80}list:[ |>-]{0,4})((?:\r?\n[ \t-]*["']?[\w.]{1,64}:\S.*)+)/g;

/** Credentials that are known by the command or the syntax around them. */
export function commandMatches(text: string, masking: boolean): Match[] {
  const matches: Match[] = [];
  for (const { kind, pattern, isReal, isUnmistakable } of masking ? [...PATTERNS, ...MASK_ONLY] : PATTERNS) {
    pattern.lastIndex = 0;
    for (let found = pattern.exec(text); found; found = pattern.exec(text)) {
      const { value = '', quote = '' } = found.groups ?? {};
      const [start = 0, end = 0] = found.indices?.groups?.value ?? [];
      const reported = isReal(value, quote);
      if (reported || !startsWithReference(value)) matches.push({ kind, start, end, reported, isUnmistakable });
    }
  }
  return text.includes('chpasswd') ? matches.concat(chpasswdListMatches(text)) : matches;
}

function chpasswdListMatches(text: string): Match[] {
  const matches: Match[] = [];
  for (const { 0: whole, 1: list = '', index } of text.matchAll(CHPASSWD_LIST)) {
    for (const { 1: value = '', index: colon } of list.matchAll(/:(.+)/g)) {
      const start = index + whole.length - list.length + colon + 1;
      const reported = isPassword(value.replace(/["']$/, ''));
      matches.push({ kind: 'password', start, end: start + value.length, reported });
    }
  }
  return matches;
}
