import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import preset from '@secretlint/secretlint-rule-preset-recommend/package.json';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';
import type { Match } from './match';
import { isPassword, isPlaceholder } from './values';

export const LIBRARY_VERSION = preset.version;

const KINDS: Record<string, string> = {
  AWSAccessKeyID: 'AWS access key id',
  AWSSecretAccessKey: 'AWS secret access key',
  PrivateKey: 'private key',
  GITHUB_TOKEN: 'GitHub token',
  NPM_ACCESS_TOKEN: 'npm token',
  SLACK_TOKEN: 'Slack token',
  IncomingWebhook: 'Slack webhook',
  SENDGRID_KEY: 'SendGrid key',
  SHOPIFY_KEY: 'Shopify key',
  OPENAI_TOKEN: 'OpenAI key',
  ANTHROPIC_API_KEY: 'Anthropic key',
  LINEAR_API_TOKEN: 'Linear key',
  OPS_TOKEN: '1Password token',
  BasicAuth: 'password in a URL',
  MongoDBConnection: 'MongoDB connection string',
  MySQLConnection: 'MySQL connection string',
  PostgreSQLConnection: 'PostgreSQL connection string',
};

const KEY_ID = /A[KS]IA/;

/** The rule left out obeys `secretlint-disable` comments, which must hide nothing here. */
const SCANNERS = rules.filter((rule) => !rule.meta.id.endsWith('filter-comments'));

/**
 * Runs secretlint's rules without its engine, whose profiler cannot be turned off:
 * it keeps the performance marks of every call for good, and searches them all on each call.
 */
export function libraryMatches(text: string): Match[] {
  const matches: Match[] = [];
  const context: SecretLintRuleContext = {
    sharedOptions: {},
    createTranslator: () => (messageId, data) => ({ message: '', messageId: String(messageId), data }),
    ignore: () => {},
    report({ message, range: [from, to] }) {
      // The range of an AWS secret key starts at its variable's name and stops short, so go by the value.
      const value = Object.values(message.data ?? {}).find((item) => typeof item === 'string') ?? text.slice(from, to);
      const match = judge(message.messageId, value, Math.max(from, text.indexOf(value, from)));
      if (match) matches.push(match);
    },
  };
  // With no file name, the rules read nothing but `content`, and do so at once.
  const source = { content: text, contentType: 'text', ext: '' } as SecretLintSourceCode;
  // The scan for ids also looks for account numbers, which is slow and of no use here.
  const options = { enableIDScanRule: KEY_ID.test(text) };
  for (const rule of SCANNERS) rule.create(context, options).file?.(source);
  // A token that serves as a URL's password is better known by its own kind.
  return matches.sort((a, b) => Number(a.kind === KINDS.BasicAuth) - Number(b.kind === KINDS.BasicAuth));
}

function judge(messageId: string, value: string, start: number): Match | undefined {
  const kind = KINDS[messageId] ?? 'credential';
  // Accounts, users and roles have ids that are no secret.
  if (messageId === 'AWSAccountID' || (messageId === 'AWSAccessKeyID' && !KEY_ID.test(value.slice(0, 4))))
    return undefined;
  // This rule takes `$TOKEN` for a token. The GitHub rule finds the real ones.
  if (messageId === 'PackageJSON_xOauthToken') return undefined;

  const [, before, password] = /^([\w:+]+:\/\/[^:/]*:)([^@]*)@/.exec(value) ?? [];
  if (before && password) {
    const at = start + before.length;
    return isPassword(password) ? { kind, start: at, end: at + password.length, reported: true } : undefined;
  }
  return { kind, start, end: start + value.length, reported: messageId === 'PrivateKey' || !isPlaceholder(value) };
}
