/** The built CLI's scan of the region, which should find both loops of writes.ts. */
import assert from 'node:assert/strict';
import { join } from 'node:path';
import type { Report } from '../../../core/model/report';
import type { Session } from '../session';

/** These loops last under a minute, and may have been silent for an hour by the time that CloudTrail shows them. */
const thresholds = { loopMinutes: 0.01, stoppedMinutes: 1440 };

/** A source that was denied, throttled or down says nothing about ltaudit. */
const isBadAnswer = ({ reason, message }) =>
  reason === 'failed' && !/ failed \((HTTP 5|Internal|Serv|Unavailable|Timeout|E[A-Z_]+\))/.test(message);

export async function scan(session: Session, { check, events }) {
  session.save('scan-config.json', { thresholds, maxRate: session.standIn ? 1000 : undefined });
  const config = join(session.folder, 'scan-config.json');
  const { stdout, stderr } = await session.ltaudit('scan', '--config', config, '--format', 'json');
  if (!stdout) throw new Error(`The scan did not run: ${stderr}`);
  const report: Report = JSON.parse(stdout);
  const findings = report.findings.filter(({ resource }) => resource.name.startsWith(session.name));
  session.save('scan.json', { ...report, findings });
  const gaps = report.gaps.map(({ message }) => message).join('\n');

  await check('scan-complete', () => {
    assert(!report.gaps.some(isBadAnswer), gaps);
    if (gaps) throw new Error(gaps);
    return 'The scan had no gaps.';
  });

  function titleOf(rule: string, kind: string) {
    const found = findings.find((each) => each.rule === rule && each.resource.name === `${session.name}-${kind}`);
    if (!found && gaps) throw new Error(`There is no ${rule} finding, but the scan could not read everything.`);
    assert(found, `There is no ${rule} finding for ${session.name}-${kind}.`);
    return found.title;
  }

  await check('scan-version-loop', () => titleOf('version-loop', 'loop'));
  await check('scan-failing-loop', () => {
    if (!events.hasRefusals) throw new Error("CloudTrail's events of the refused calls could not be read.");
    return titleOf('failing-loop', 'refused');
  });
}
