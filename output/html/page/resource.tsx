import { uniq } from 'es-toolkit';
import { useId } from 'preact/hooks';
import { consoleLink } from '../../../core/model/links';
import { list, toSafeLine } from '../../../core/util/text';
import type { Group } from '../data';
import type { View } from './address';
import { usePage } from './context';
import { FindingRow } from './finding';
import { ViewLink } from './parts';
import { TimelineFigure } from './timeline';
import { resourceDetails } from './wording';

export function ResourceCard({ group, view }: { group: Group; view: View }) {
  const page = usePage();
  const headingId = useId();
  const { key, findings, timeline } = group;
  const [first] = findings;
  const link = consoleLink(first);
  const owners = uniq(findings.flatMap(({ owner }) => owner || []));
  const opened = { filter: view.filter, resource: key };

  /** Whoever unfolds something in a card is reading it, and the address should lead back there. */
  function remember({ target }: MouseEvent) {
    if (target instanceof Element && target.matches('summary')) page.navigate(opened, 'amend');
  }

  return (
    <article class={view.resource === key ? 'resource current' : 'resource'} onClickCapture={remember}>
      <header>
        <h3 id={headingId} tabIndex={-1}>
          <ViewLink view={opened}>{toSafeLine(first.resource.name)}</ViewLink>
        </h3>
        <p class="place">
          {resourceDetails(first, page).map((detail, index) => (
            <span key={index}>{toSafeLine(detail)}</span>
          ))}
          {owners.length > 0 && (
            <span class="owner">
              Owner: <b>{toSafeLine(list(owners))}</b>
            </span>
          )}
        </p>
        {link && (
          <a class="console" href={link} target="_blank" rel="noreferrer" aria-describedby={headingId}>
            AWS console
          </a>
        )}
      </header>
      {findings.map((finding, index) => (
        <FindingRow key={finding.id} finding={finding} above={findings.slice(0, index)} />
      ))}
      {timeline && <TimelineFigure timeline={timeline} />}
    </article>
  );
}
