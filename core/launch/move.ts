import type { Content } from '../model/version';
import { compareContent, differences } from './compare';

/** What a group gains by moving from one launch data to another. */
export interface Gain {
  kind: 'nothing' | 'tags' | 'real';
  /** The fields that differ or, when it gains nothing, that are spelled differently. */
  fields: string[];
}

export const isTagField = (field: string): boolean => /^TagSpecifications\b/.test(field);

/** Such an image is looked up at each launch, so equal text may give a new machine. */
export const hasParameterImage = ({ launch }: Content): boolean =>
  String(launch.data.ImageId).startsWith('resolve:ssm:');

export function gainFromMove(from: Content, to: Content, forEks: boolean): Gain {
  const fields = differences(from, to, forEks).map(({ field }) => field);
  if (hasParameterImage(to)) return { kind: 'real', fields };
  if (compareContent(from, to, forEks) !== 'changed') return { kind: 'nothing', fields };
  return { kind: fields.every(isTagField) ? 'tags' : 'real', fields };
}
