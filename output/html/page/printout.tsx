/** A browser lays out every page before it answers again, so a printout has a fixed limit. */
import { partition } from 'es-toolkit';
import { isSome } from '../../../core/util/collections';
import { count, formatNumber } from '../../../core/util/text';
import { findingState, isOpen } from '../../view/verdict';
import type { Group } from '../data';
import type { Address } from './address';
import { findingsIn, mostUrgent } from './filter';
import { Prose } from './parts';
import { placeLabel } from './report';
import { ResourceCard } from './resource';

const RESOURCES_IN_FULL = 40;
const FINDINGS_IN_BRIEF = 500;

export function Printout({ matching, address }: { matching: Group[]; address: Address }) {
  // The open resource is what the reader is looking at, so it is printed first, and in full.
  const groups = partition(matching, ({ key }) => key === address.resource).flat();
  const rest = findingsIn(groups.slice(RESOURCES_IN_FULL)).sort(mostUrgent);
  const brief = rest.slice(0, FINDINGS_IN_BRIEF);
  const leftOut = rest.length - brief.length;
  return (
    <>
      {isSome(rest) && (
        <p class="notice">
          This printout gives {RESOURCES_IN_FULL} resources in full, then {count(brief.length, 'finding')} in brief.{' '}
          {leftOut > 0 && <b>It leaves out the other {formatNumber(leftOut)}. </b>}
          Filter the page to print others in full, or export them all with <code>--format csv</code>.
        </p>
      )}
      {groups.slice(0, RESOURCES_IN_FULL).map((group) => (
        <ResourceCard key={group.key} group={group} address={address} />
      ))}
      {isSome(rest) && (
        <section class="brief">
          <h2>Other findings in brief</h2>
          {brief.map((finding) => (
            <p key={finding.id}>
              <b>
                {finding.severity}
                {!isOpen(finding) && ` (${findingState(finding)})`} {finding.resource.name}
              </b>{' '}
              <Prose text={finding.title} />{' '}
              <small>{[finding.rule, placeLabel(finding), finding.owner].filter(Boolean).join(' · ')}</small>
            </p>
          ))}
          {leftOut > 0 && <p class="notice">Not printed: {count(leftOut, 'more finding')}.</p>}
        </section>
      )}
    </>
  );
}
