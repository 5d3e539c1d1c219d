import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { isolated } from './offline';
import { REGION } from './records';

export const DIST = join(__dirname, '../../dist');

/** Runs Node with nothing but loopback to reach. `done` gives the exit code and the output. */
export function startNode(args: string[], { endpoint, env, cwd, input = '' } = {}) {
  const child = spawn(process.execPath, args, { cwd, env: { ...isolated(endpoint), AWS_REGION: REGION, ...env } });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      output[stream] += text;
    });
  }
  child.stdin.on('error', () => undefined).end(input);
  const done = new Promise((resolve) => child.on('close', (code) => resolve({ code, ...output })));
  return { child, done };
}

export const startCli = (args: string[], options = {}) => startNode([join(DIST, 'ltaudit.js'), ...args], options);

/** Runs the built CLI to its end. */
export const ltaudit = (args: string[], options = {}) => startCli(args, options).done;
