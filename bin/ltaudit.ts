#!/usr/bin/env node
import { main } from '../cli/program';

// The SDK warns on Node 20, which ltaudit supports, and the warning would bury the CLI's own messages.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';
// A reader such as `head` may close the pipe early.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

main(process.argv).then((code) => {
  process.exitCode = code;
});
