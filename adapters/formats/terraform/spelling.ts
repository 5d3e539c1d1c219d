/** From a field of launch data back to the provider's names. */

import type { Spelling } from '../../../core/changes/change';
import { dotted, type Path } from '../../../core/changes/model';
import { isRecord } from '../../../core/util/collections';
import { at } from '../values';
import { EC2_NAMES, PROVIDER_NAMES } from './attributes';
import type { PlanEntry } from './change';
import { elementKey } from './launch-data';

/** `field` is such as `BlockDeviceMappings[/dev/xvda].Ebs.VolumeSize`. */
export function spell(field: string, change: Pick<PlanEntry, 'after' | 'isSensitive'>): Spelling {
  const names: string[] = [];
  const path: Path = [];
  for (const [, ec2Name = '', key] of field.matchAll(/([^.[]+)(?:\[(.*?)\](?=\.|$))?/gs)) {
    const name = PROVIDER_NAMES.get(ec2Name) ?? ec2Name;
    names.push(key === undefined ? name : `${name}[${key}]`);
    path.push(name);
    if (name === 'tags') break;
    const blocks = at(change.after, ...path);
    if (!Array.isArray(blocks) || !isRecord(blocks[0])) continue;
    const position = blocks.findIndex((block) => elementKey(block) === key);
    path.push(Math.max(position, 0));
  }
  const sensitive = change.isSensitive(...path.slice(0, 1));
  const withoutKeys = () => dotted(path.filter((step, depth) => depth === 0 || EC2_NAMES.has(String(step))));
  return { name: sensitive ? withoutKeys() : names.join('.'), path, sensitive };
}
