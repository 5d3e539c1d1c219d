import { paginateDescribeAutoScalingGroups } from '@aws-sdk/client-auto-scaling';
import { chunk } from 'es-toolkit';
import type { Group } from '../../core/model/inventory';
import { byText } from '../../core/util/collections';
import { groupRecord } from '../records/groups';
import { REFRESHES } from './refreshes';
import type { Scan } from './scan';

const LIST = { source: 'groups', action: 'autoscaling:DescribeAutoScalingGroups' } as const;
const NAMES_IN_A_CALL = 50;

/** The Auto Scaling groups of these names, or all, without their refreshes. Whether all could be read is told too. */
export async function listGroups(scan: Scan, names?: string[]): Promise<{ groups: Group[]; isWhole: boolean }> {
  if (scan.skips('groups')) return { groups: [], isWhole: false };
  const groups = new Map<string, Group>();
  const isWhole = await scan.gaps.attempt(LIST, async () => {
    for (const AutoScalingGroupNames of names ? chunk(names, NAMES_IN_A_CALL) : [undefined]) {
      const input = { AutoScalingGroupNames, MaxRecords: 100 };
      for await (const page of paginateDescribeAutoScalingGroups({ client: scan.autoscaling }, input)) {
        for (const group of (page.AutoScalingGroups ?? []).map((record) => groupRecord.parse(record)))
          groups.set(group.name, group);
      }
    }
  });
  if (isWhole && !names) scan.memory.keepOnly(REFRESHES, [...groups.keys()]);
  return { groups: [...groups.values()].sort((a, b) => byText(a.name, b.name)), isWhole };
}
