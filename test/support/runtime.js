/** Stands in for Lambda's runtime: loads a bundle, invokes its handler once, and reports what the process used. */
const [bundle, invocation] = process.argv.slice(2);
const { event, functionArn, time, now } = JSON.parse(invocation);

if (now) {
  const [realNow, started] = [Date.now, Date.now()];
  Date.now = () => now + realNow() - started;
}
const deadline = performance.now() + time;
const context = {
  invokedFunctionArn: functionArn,
  functionName: 'ltaudit',
  awsRequestId: `request-${process.pid}`,
  getRemainingTimeInMillis: () => Math.floor(deadline - performance.now()),
};

function end(error) {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  const usage = {
    cpuSeconds: (userCPUTime + systemCPUTime) / 1e6,
    peakMegabytes: maxRSS / 1024,
    seconds: process.uptime(),
  };
  console.log(JSON.stringify({ usage, error: error?.message }));
  process.stdout.write('', () => process.exit(error ? 1 : 0));
}

setTimeout(() => end(new Error('Task timed out')), time);
require(bundle)
  .handler(event, context)
  .then(() => end(), end);
