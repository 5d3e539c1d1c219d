import { uniq } from 'es-toolkit';
import { useId } from 'preact/hooks';
import { consoleLink } from '../../../core/model/links';
import { list } from '../../../core/util/text';
import type { Group } from '../data';
import type { Address } from './address';
import { usePage } from './context';
import { FindingRow } from './finding';
import { PageLink } from './parts';
import { TimelineFigure } from './timeline';
import { resourceDetails } from './wording';

export function ResourceCard({ group, address }: { group: Group; address: Address }) {
  const { navigate } = usePage();
  const headingId = useId();
  const { key, findings, timeline } = group;
  const [first] = findings;
  const link = consoleLink(first);
  const owners = uniq(findings.flatMap(({ owner }) => owner || []));
  const opened = { filter: address.filter, resource: key };

  /** Whoever unfolds something in a card is reading it, and the address should lead back there. */
  function remember({ target }: MouseEvent) {
    if (target instanceof Element && target.matches('summary')) navigate(opened, 'unfold');
  }

  return (
    <article class={address.resource === key ? 'resource current' : 'resource'} onClickCapture={remember}>
      <header>
        <h3 id={headingId} tabIndex={-1}>
          <PageLink to={opened}>{first.resource.name}</PageLink>
        </h3>
        <p class="place row quiet">
          {resourceDetails(first).map((detail, index) => (
            <span key={index}>{detail}</span>
          ))}
          {owners.length > 0 && (
            <span class="owner">
              Owner: <b>{list(owners)}</b>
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
