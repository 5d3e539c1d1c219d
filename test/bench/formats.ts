/** The benchmark's rows for reading many saved files and printing a large report, with the built CLI. */

import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { median } from 'es-toolkit';
import { DAY } from '../../core/util/time';
import { builtLtaudit } from '../support/cli';
import { account, group, launchData, NOW, template } from '../support/records';
import { MEASURED, usedBy } from './measure';

const RUNS = 3;
const FINDINGS = 5000;

/** Each template has two findings whose text names it, so that no two resources print the same. */
function riskyParts() {
  const data = launchData({
    MetadataOptions: { HttpTokens: 'optional' },
    NetworkInterfaces: [{ DeviceIndex: 0, AssociatePublicIpAddress: true }],
  });
  return Array.from({ length: FINDINGS / 2 }, (_, index) => [
    template(`workers-${index}`, [{ at: NOW - 90 * DAY, data }]),
    group(`workers-${index}`, { uses: [`workers-${index}`, 1] }),
  ]);
}

/** The median of a few runs of `scan`, each of which must give all the findings. */
async function cpuSeconds(args: string[], input: string | undefined, findingsIn = inJson) {
  const runs = [];
  while (runs.length < RUNS) {
    const { stdout, stderr } = await builtLtaudit(['scan', ...args], { input, env: MEASURED });
    if (findingsIn(stdout) !== FINDINGS) throw new Error(`A scan gave ${findingsIn(stdout)} findings.`);
    runs.push(usedBy(stderr).cpuSeconds);
  }
  return median(runs);
}

const inJson = (output: string): number => JSON.parse(output).findings.length;
const inTable = (output: string): number => output.match(/^ {2}MEDIUM /gm).length;

export async function formats() {
  const input = JSON.stringify(account(riskyParts()));
  const json = await cpuSeconds(['--from', '-', '--format', 'json'], input);
  const table = await cpuSeconds(['--from', '-'], input, inTable);
  return [
    ['5,000 findings as JSON, CPU seconds', json],
    ['The table against the JSON, CPU', table / json, 2.5],
  ];
}

export async function files() {
  const folder = mkdtempSync(join(tmpdir(), 'ltaudit-bench-'));
  try {
    for (const [index, parts] of riskyParts().entries())
      writeFileSync(join(folder, `${index}.json`), JSON.stringify(account(parts)));
    const one = await cpuSeconds(['--from', '-', '--format', 'json'], JSON.stringify(account(riskyParts())));
    const many = await cpuSeconds(['--from', folder, '--format', 'json'], undefined);
    return [['2,500 saved files against the same records in one, CPU', many / one, 3]];
  } finally {
    rmSync(folder, { recursive: true });
  }
}
