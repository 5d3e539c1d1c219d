/** What the steps of one run share: its name and tag, its clients, its folder, and a way to wait. */
import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { AutoScaling } from '@aws-sdk/client-auto-scaling';
import { CloudFormation } from '@aws-sdk/client-cloudformation';
import { CloudTrail } from '@aws-sdk/client-cloudtrail';
import { CloudWatch } from '@aws-sdk/client-cloudwatch';
import { EC2 } from '@aws-sdk/client-ec2';
import { EKS } from '@aws-sdk/client-eks';
import { S3 } from '@aws-sdk/client-s3';
import { SSM } from '@aws-sdk/client-ssm';
import { STS } from '@aws-sdk/client-sts';
import { middleware } from '../../adapters/aws/client';
import { MINUTE, SECOND } from '../../core/util/time';
import { redactor } from './redact';

const CLI = join(__dirname, '../../dist/ltaudit.js');

export interface Run {
  id: string;
  account: string;
  region: string;
  folder: string;
  /** The address of a stand-in for AWS. A stand-in answers at once, so waits are short. */
  standIn?: string;
}

/** Once `signal` aborts, no new call starts. A call that is under way finishes, so that clean-up sees what it made. */
export function startSession(run: Run, signal?: AbortSignal) {
  const { region, standIn } = run;
  const name = `ltaudit-live-${run.id}`;
  // ltaudit ignores events that have its own user agent, so these calls go by the run's name.
  const connection = {
    region,
    endpoint: standIn,
    customUserAgent: name,
    requestHandler: { requestTimeout: 2 * MINUTE, throwOnRequestTimeout: true },
  };
  const aws = {
    autoscaling: new AutoScaling(connection),
    cloudformation: new CloudFormation(connection),
    cloudtrail: new CloudTrail(connection),
    cloudwatch: new CloudWatch(connection),
    ec2: new EC2(connection),
    eks: new EKS(connection),
    s3: new S3(connection),
    ssm: new SSM(connection),
    sts: new STS(connection),
  };
  const unlessStopped = (next) => (args) => {
    signal?.throwIfAborted();
    return next(args);
  };
  for (const client of Object.values(aws)) middleware(client).add(unlessStopped, { step: 'initialize' });

  const redact = redactor(run.account);
  async function pause() {
    await sleep(standIn ? 0.4 * SECOND : 10 * SECOND, undefined, { signal }).catch(() => signal?.throwIfAborted());
  }

  return {
    ...run,
    name,
    tag: { Key: 'ltaudit-live-test', Value: run.id },
    startedAt: Date.now(),
    connection,
    aws,
    pause,

    /** Asks until `look` gives something. */
    async waitFor<T>(what: string, minutes: number, look: () => Promise<T | false | undefined>): Promise<T> {
      const limit = standIn ? 3 * SECOND : minutes * MINUTE;
      for (const end = Date.now() + limit; ; await pause()) {
        const found = await look();
        if (found) return found;
        if (Date.now() > end) throw new Error(`Gave up waiting for ${what} after ${limit / SECOND} seconds.`);
      }
    },

    /** Writes text, or an answer as the AWS CLI would print it, into the run's folder. */
    save(file: string, content: string | object) {
      const path = join(run.folder, file);
      const withoutMetadata = (key, value) => (key === '$metadata' ? undefined : value);
      mkdirSync(dirname(path), { recursive: true });
      const text = typeof content === 'string' ? content : JSON.stringify(content, withoutMetadata, 2);
      writeFileSync(path, `${redact(text)}\n`);
    },

    /** Runs the built CLI in the run's region. */
    ltaudit: (...args: string[]) =>
      new Promise<{ code: number; stdout: string; stderr: string }>((resolve, reject) => {
        signal?.throwIfAborted();
        const options = { env: { ...process.env, AWS_REGION: region }, maxBuffer: 2 ** 28, signal };
        execFile(process.execPath, [CLI, ...args], options, (error, stdout, stderr) => {
          const code = error ? error.code : 0;
          if (typeof code === 'number') resolve({ code, stdout, stderr });
          else reject(signal?.reason ?? error);
        });
      }),
  };
}

export type Session = ReturnType<typeof startSession>;
