/** A problem that the user can fix. Its message says how, and is shown without a stack trace. */
export class UserError extends Error {
  override name = 'UserError';
}

/** Errors from Node's own modules can come from another realm, so this goes by shape. */
export const messageOf = (error: unknown): string => {
  const { message, code } = Object(error);
  return String(message || code || error);
};
