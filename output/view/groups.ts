/** Findings by resource, which is how every format that a person reads lists them. */
import { uniq } from 'es-toolkit';
import { type Finding, resourceKey } from '../../core/model/finding';
import { groupBy, type Some } from '../../core/util/collections';

export interface Group<T extends Finding> {
  /** The same for this resource in every report. */
  key: string;
  /** The most urgent first. */
  findings: Some<T>;
  /** The findings whose cause and fix are shown: the open ones, without those for information if there are others. */
  toFix: T[];
  owners: string[];
}

/** Two files may declare resources of the same name. */
const groupKey = ({ account, region, resource, location }: Finding): string =>
  `${account}/${region}/${resourceKey(resource)}${location ? `/${location.file}` : ''}`;

/** Keeps the order of the findings, so a resource comes where its first finding was. */
export function groupByResource<T extends Finding>(
  findings: readonly T[],
  isOpen: (finding: T) => boolean,
): Group<T>[] {
  return [...groupBy(findings, groupKey)].map(([key, own]) => {
    const open = own.filter(isOpen);
    const aboveInfo = open.filter(({ severity }) => severity !== 'info');
    const owners = uniq(own.flatMap(({ owner }) => owner ?? []));
    return { key, findings: own, toFix: aboveInfo.length > 0 ? aboveInfo : open, owners };
  });
}
