#!/usr/bin/env node
import { setFlagsFromString } from 'node:v8';
import { EXIT } from '../cli/exit';
import { main } from '../cli/program';
import { cannotWrite, say } from '../cli/terminal';

// The SDK warns on Node 20, which ltaudit supports, and the warning would bury the CLI's own messages.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';

// On a machine with memory to spare, V8 lets the heap grow to four times what is in use before it collects. Collecting
// sooner costs CPU, so only a large heap is held tightly.
const LARGE_HEAP_BYTES = 150 * 2 ** 20;
const limitHeapGrowth = () =>
  setFlagsFromString(`--heap-growing-percent=${process.memoryUsage().heapUsed < LARGE_HEAP_BYTES ? 80 : 30}`);
limitHeapGrowth();
setInterval(limitHeapGrowth, 1000).unref();

// A pipe or a device reports a failed write later, before or after the command has ended.
let isCutShort = false;
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` may close the pipe once it has enough.
  if (error.code === 'EPIPE' || isCutShort) return;
  isCutShort = true;
  say(`ltaudit: ${cannotWrite('to standard output', error).message}`);
  process.exitCode = EXIT.couldNotRun;
});
// There is nowhere left to report this, and the exit code still tells the result.
process.stderr.on('error', () => undefined);

main(process.argv).then((code) => {
  if (!isCutShort) process.exitCode = code;
});
