/** Checks that every client makes of an answer before anyone believes it. */
import type { InitializeMiddleware, MetadataBearer } from '@smithy/types';
import { hashValue } from '../../core/util/hash';

/** It has a `code` for the gap's message, and no `$fault`, since it is not the service's own refusal. */
export class BadAnswer extends Error {
  override readonly name = 'BadAnswer';

  constructor(readonly code: string) {
    super(`AWS gave an unexpected answer: ${code}.`);
  }
}

/** AWS answers these with a member, if only an empty list. Other writes, and GetItem, may rightly give nothing. */
const GIVES_A_RESULT =
  /^(Describe|List|Lookup|Query|AssumeRole|GetCallerIdentity|GetParameter|GetSecretValue|Publish|PutEvents|BatchImport)/;

const TOKENS = ['NextToken', 'nextToken', 'LastEvaluatedKey'];

/** The SDK turns an empty body, or a proxy's page, into a result with no members, which would read as "nothing there". */
export const refuseHollowAnswers: InitializeMiddleware<object, object> = (next, context) => async (args) => {
  const result = await next(args);
  const { $metadata: _, ...members } = result.output as MetadataBearer & Record<string, unknown>;
  const isHollow = Object.entries(members).every(([name, value]) => value === undefined || TOKENS.includes(name));
  if (isHollow && GIVES_A_RESULT.test(context.commandName ?? ''))
    throw new BadAnswer('the answer was empty, or from a proxy');
  return result;
};

function pageToken(message: object): string | undefined {
  const token = Object.entries(message).find(([name, value]) => value && TOKENS.includes(name))?.[1];
  return token && hashValue(token);
}

/** The tokens that each listing has sent. A paginator sends one input object for all its pages. */
const sentTokens = new WeakMap<object, Set<string>>();

/** A token that was followed before would be followed without end. */
export const refuseRepeatedTokens: InitializeMiddleware<object, object> = (next) => async (args) => {
  const token = pageToken(args.input);
  const sent = token ? (sentTokens.get(args.input) ?? new Set<string>()).add(token) : new Set<string>();
  sentTokens.set(args.input, sent);
  const result = await next(args);
  if (sent.has(pageToken(result.output) ?? '')) throw new BadAnswer('a page token came twice');
  return result;
};
