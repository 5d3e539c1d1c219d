import type { MiddlewareStack } from '@smithy/types';
import { errorMessage, thrown } from '../../core/util/errors';

/** Failures before a connection was made, after which nothing can have arrived. */
const NEVER_SENT = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'EHOSTUNREACH', 'ENETUNREACH'];

/**
 * SNS and EventBridge deliver each attempt that reaches them. So the SDK may retry an attempt that the service refused,
 * but not one that went unanswered: its error is replaced with one that the SDK does not retry.
 */
export function neverRetryUnanswered<Input extends object, Output extends object>(
  middleware: MiddlewareStack<Input, Output>,
  service: string,
): void {
  middleware.add(
    (next) => (args) =>
      next(args).catch((error: unknown) => {
        const { $fault, code = '' } = thrown(error);
        if ($fault || NEVER_SENT.includes(code)) throw error;
        throw new Error(
          `${service} gave no usable answer, and may or may not have accepted the message: ${errorMessage(error)}`,
        );
      }),
    // This runs inside the SDK's retry loop, and wraps its parsing of the answer.
    { step: 'deserialize', priority: 'high' },
  );
}
