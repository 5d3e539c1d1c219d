/** What the benchmark measures. A row gives figures, each `[name, value, limit?]`. */

import { DAY } from '../../core/util/time';
import { advance, busyRegion, largeAccount, rebuiltImages } from '../support/large-account';
import { NOW } from '../support/records';
import { check } from './check';
import { monthlyBill } from './cost';
import { files, formats } from './formats';
import { mean, most, PERIOD } from './measure';
import { baseline, cliScans, functionScans } from './scans';

/** On a shared machine the same work can take half as long again a minute later. So the two take turns, three times. */
async function againstBaseline(account, firstScan) {
  const ratios = [];
  while (ratios.length < 3) {
    const base = await baseline(account);
    ratios.push((await firstScan()).cpuSeconds / base.cpuSeconds);
  }
  return ratios.sort((a, b) => a - b);
}

const cpuFigures = ([lowest, middle, highest], limit: number) => [
  ['First scan, CPU against the baseline, median', middle, limit],
  ['First scan, CPU against the baseline, lowest', lowest],
  ['First scan, CPU against the baseline, highest', highest],
];

async function large({ quick }) {
  const ratios = await againstBaseline(largeAccount(), async () => (await functionScans(largeAccount(), 0)).first);
  const { scans, first, later } = await functionScans(largeAccount(), quick ? 2 : DAY / PERIOD, advance);
  const { first: tenth } = await functionScans(largeAccount({ scale: 0.1 }), 0);
  return [
    ['First scan, EC2 calls', first.ec2Calls, 2900],
    ['First scan, all calls', first.auditedCalls, 6600],
    ['First scan, calls about launching and other users', first.launchCalls, 100],
    ['First scan, seconds at the default rates', first.pacedSeconds],
    ['First scan, CPU seconds', first.cpuSeconds],
    ...cpuFigures(ratios, 1.4),
    ['Later scans, EC2 calls, mean', mean(later, 'ec2Calls'), 64],
    ['Later scans, EC2 calls, most', most(later, 'ec2Calls'), 64],
    ['Later scans, all calls, mean', mean(later, 'auditedCalls'), 350],
    ['Later scans, all calls, most', most(later, 'auditedCalls'), 750],
    ['Later scans, calls about launching and other users, mean', mean(later, 'launchCalls'), 10],
    ['Later scans, seconds at the default rates, mean', mean(later, 'pacedSeconds')],
    ['Peak memory of the function, MB', most(scans, 'peakMegabytes'), 300],
    ['Full size against a tenth, CPU', first.cpuSeconds / tenth.cpuSeconds, 10],
    ['Full size against a tenth, time', first.seconds / tenth.seconds, 10],
    ['Full size against a tenth, memory', first.peakMegabytes / tenth.peakMegabytes, 10],
  ];
}

async function largeCli() {
  const scans = [];
  const ratios = await againstBaseline(largeAccount(), async () => {
    const [first, second] = await cliScans(largeAccount({ now: Date.now() }));
    scans.push(first, second);
    return first;
  });
  return [...cpuFigures(ratios, 1.4), ['Peak memory of the CLI, MB', most(scans, 'peakMegabytes'), 300]];
}

async function busy({ quick }) {
  const laterScans = quick ? 2 : 12;
  const { scans, first, later } = await functionScans(busyRegion(NOW + laterScans * PERIOD), laterScans);
  return [
    ['First scan, all calls', first.auditedCalls],
    ['Later scans, all calls, mean', mean(later, 'auditedCalls'), 90],
    ['Look-ups of CreateFleet, most', most(scans, 'fleetLookups'), 3],
    ['Pages of scaling activities, most', most(scans, 'activityPages'), 200],
    ['Peak memory of the function, MB', most(scans, 'peakMegabytes'), 300],
  ];
}

async function typical({ quick }) {
  const { later, tableBytes } = await functionScans(largeAccount({ scale: 0.1 }), quick ? 12 : DAY / PERIOD, advance);
  return [
    ['Later scans, all calls, mean', mean(later, 'auditedCalls'), 90],
    ['Later scans, calls about launching and other users, mean', mean(later, 'launchCalls'), 10],
    ...monthlyBill(later, tableBytes),
  ];
}

async function userData() {
  const account = largeAccount({ rotating: true });
  const scans = [];
  const ratios = await againstBaseline(account, async () => {
    const measured = await functionScans(account, 1);
    scans.push(...measured.scans);
    return measured.first;
  });
  return [...cpuFigures(ratios, 2), ['Peak memory of the function, MB', most(scans, 'peakMegabytes'), 300]];
}

const longHistories = (shape, limit: number) => async () => {
  const { scans, first, later } = await functionScans(rebuiltImages(shape), 1);
  const cli = await cliScans(rebuiltImages({ ...shape, now: Date.now() }));
  return [
    ['First scan, CPU seconds', first.cpuSeconds],
    ['Second scan, CPU seconds', later[0].cpuSeconds],
    ['Peak memory of the function, MB', most(scans, 'peakMegabytes'), limit],
    ['Peak memory of the CLI, MB', most(cli, 'peakMegabytes'), limit],
  ];
};

export const ROWS = {
  large,
  'large-cli': largeCli,
  typical,
  busy,
  'user-data': userData,
  tags: longHistories({ templates: 8, tags: 45 }, 350),
  images: longHistories({ templates: 35 }, 400),
  check,
  formats,
  files,
};
