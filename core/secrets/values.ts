/** `$VAR`, `${VAR}`, `$(command)`, backticks, `{{ template }}`, `%VAR%`, `<%= erb %>`. */
const EXPANSION = /\$[\w{(@*]|`|\{\{|\{%|<%|%\w+%|%[{(]|^%s$|^[#@]?\{\w*\}$/;
/** Between single quotes a shell expands nothing, but a template engine or a later shell does. */
const WHOLE_EXPANSION = /^\$(?:[a-z_]+|[A-Z_][A-Z\d_]*|[A-Za-z_:]+|\d)$|\$[{(]|^`|\{\{|\{%|<%|^%\w+%$|^%s$|^\{\w*\}$/;

const PLACEHOLDER =
  /^<.*>$|^\[.*\]$|^__.*__$|^@.*@$|^#.*#$|x{5}|\*{3}|\.{3}|^(.)\1*$|example|placeholder|change[_-]?(?:me|it|this)|replace|redacted|dummy|(?<![a-z\d])(?:your|todo|tbd|fixme|insert)(?:[_ -]|$)|^your|[_-]here$/i;

const STOCK_WORD =
  /^(?:true|false|yes|no|on|off|null|nil|none|empty|unset|undefined|unknown|(?:en|dis)abled?|required|optional|default|auto|random|generated?|prompt|string|missing|not[_-]?(?:set|found)|(?:my|db|the)?(?:password|passwd|pass|secret|token)|admin|root|guest|postgres|test|x-oauth-basic)$/i;

/** A path, an address, an ARN, a pointer into a secret store, or a public key. */
const LOCATION =
  /^(?:~|\.{1,2})?\/[\w.@-]*(?:\/[\w.@-]*)*$|^[a-z]:\\|^\.?\\|^[a-z][\w+.-]{0,30}:\/\/|^(?:arn|ssm|env|file|vault|kms|secretsmanager|resolve|sha256):|^(?:alias\/|rds!|ENC\[|ssh-|ecdsa-)/i;

/** A crypt(3) hash, which is what a careful script holds in place of a password. */
const isPasswordHash = (value: string): boolean => /^\\?\$(?:[156y]|2[aby]|apr1|argon2\w*)\\?\$/.test(value);

/** The value is worked out at boot or by a template, so the text does not hold it. */
const isExpansion = (value: string, quote: string): boolean =>
  (quote === "'" ? WHOLE_EXPANSION : EXPANSION).test(value);

/** Stricter, to decide what needs no mask: a password can start with a dollar sign. */
export const startsWithReference = (value: string): boolean =>
  /^\\?(?:\$[({]|`|\{\{|\$(?:env:)?\w{1,64}(?:[\s"',;&|)\]/\\.]|$))/.test(value) && !isPasswordHash(value);

export const isPlaceholder = (value: string): boolean => PLACEHOLDER.test(value) || STOCK_WORD.test(value);

const segments = (value: string): string[] => value.split(/[-_./:]/);

/** Made by a generator rather than by someone naming a thing: letters mixed with digits, or with many capitals. */
function looksRandom(segment: string): boolean {
  const withoutTerms = segment.replace(/k[38]s|ec2|s3(?![a-z]+\d)|oauth2|base64/gi, '');
  if (withoutTerms.length < 6) return false;
  if (/\d[a-z]/i.test(withoutTerms) || (segment.length >= 16 && /\d{6}/.test(segment))) return true;
  return segment.length >= 16 && (segment.match(/[a-z][A-Z]/g)?.length ?? 0) > segment.length / 5;
}

/** Base64, such as an AWS secret key, can start with a slash and is still no path. */
const isRandomBase64 = (value: string): boolean =>
  /^[A-Za-z\d+/]{32,}=*$/.test(value) && /[A-Z]/.test(value) && segments(value).some(looksRandom);

const isLiteral = (value: string, quote: string): boolean =>
  !isExpansion(value, quote) &&
  !isPlaceholder(value) &&
  !isPasswordHash(value) &&
  !/\s/.test(value) &&
  (!LOCATION.test(value) || isRandomBase64(value));

/** `prod/db/master`, `config.password`, `DB_PASSWORD`, `orders-db-password`. */
function isName(value: string): boolean {
  const words = segments(value);
  if (words.length < 2 || !/^[\w./:-]+$/.test(value) || words.some(looksRandom)) return false;
  return value.includes('/') || /^[a-z_.]+$/i.test(value) || words.some((word) => NAME_WORD.test(word));
}
const NAME_WORD = /^(?:password|passwd|secrets?|param|parameter|credentials|creds)$/i;

/** People choose passwords, so a plain word counts. */
export const isPassword = (value: string, quote = ''): boolean =>
  value.length >= 5 && /[a-z]|\d{6}/i.test(value) && isLiteral(value, quote) && !isName(value);

/** A variable called SECRET or TOKEN often holds the name of one, so the value must look the part. */
export const isToken = (value: string, quote = ''): boolean =>
  value.length >= 8 &&
  isLiteral(value, quote) &&
  (segments(value).some(looksRandom) || (/\d/.test(value) && /[!@#%^&*+]/.test(value)));
