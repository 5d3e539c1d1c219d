/** An error that a service answers with. Its protocol gives it a shape. */
export class AwsError extends Error {
  readonly code: string;
  readonly status: number;

  constructor(code: string, message: string, status = 400) {
    super(message);
    this.code = code;
    this.status = status;
  }
}

export const ERROR_FAULTS = ['throttle', 'denied', 'error', 'expired'] as const;
export const SOCKET_FAULTS = ['drop', 'hang', 'stall', 'drop-after'] as const;
export type Fault = (typeof ERROR_FAULTS)[number] | (typeof SOCKET_FAULTS)[number] | 'unprocessed';

const MESSAGES = {
  throttle: () => 'Rate exceeded',
  denied: ({ service, action }, caller) =>
    `User: ${caller} is not authorized to perform: ${service}:${action} because no identity-based policy allows the ${service}:${action} action`,
  error: () => 'An internal error has occurred',
  expired: () => 'The security token included in the request is expired',
};

/** The error for a fault. `errors` holds a service's `[code, status, message?]` for each. */
export function faultError(errors, fault, call, caller: string) {
  const [code, status, message] = errors[fault];
  return new AwsError(code, message ?? MESSAGES[fault](call, caller), status);
}
