/** The report that this page shows. It never changes, so every part reads it from here. */
import type { Target } from '../../../core/model/finding';
import { isOpen } from '../../view/verdict';
import { known } from '../../view/wording';
import type { PageData } from '../data';
import { findingsIn, select } from './filter';

export const report: PageData = JSON.parse(document.getElementById('data')?.textContent ?? '');

/** The most urgent first. */
export const allGroups = select(report.groups, () => true);
export const allFindings = findingsIn(allGroups);
export const openFindings = allFindings.filter(isOpen);

/** An account's id, with its name where the organization gave one. */
export const accountLabel = (id: string): string =>
  Object.hasOwn(report.accountNames, id) ? `${report.accountNames[id]} (${id})` : id;

export const placeParts = ({ account, region }: Partial<Target>): string[] =>
  [account && accountLabel(account), region].flatMap((part) => known(part) ?? []);

export const placeLabel = (place: Partial<Target>): string => placeParts(place).join(' · ');
