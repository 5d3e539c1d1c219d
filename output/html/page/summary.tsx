import { uniq } from 'es-toolkit';
import type { Severity, Target } from '../../../core/model/finding';
import { groupBy } from '../../../core/util/collections';
import { clip, count, formatNumber, list } from '../../../core/util/text';
import { findingState, isOpen } from '../../view/verdict';
import { headline } from '../headline';
import { toFragment } from './address';
import { usePage } from './context';
import { CoverageList, lastScanned } from './coverage';
import type { Filter } from './filter';
import { Limits, Notes } from './limits';
import { Badge, PageLink, Prose, WORST_FIRST } from './parts';
import { accountLabel, allFindings, allGroups, openFindings, placeLabel, report } from './report';
import { readableTime } from './wording';

const WORST_SHOWN = 3;

/** When and where, in one line. It only counts the accounts if the coverage section below lists them. */
function Scope() {
  const { asOf, targets, coverage = [] } = report;
  const places: Target[] = [...targets, ...coverage];
  const describe = (noun: string, values: string[], areNamed: boolean) => {
    if (values.length < 2) return values[0] && `${noun} ${values[0]}`;
    return `${count(values.length, noun)}${areNamed ? `: ${list(values, 20)}` : ''}`;
  };
  const byState = groupBy(allFindings, findingState);
  const inactive = (['muted', 'resolved'] as const).flatMap((state) => {
    const total = byState.get(state)?.length;
    return total ? [`${formatNumber(total)} ${state}`] : [];
  });
  const parts = [
    `As of ${readableTime(asOf)}`,
    describe('account', uniq(places.map(({ account }) => accountLabel(account))), coverage.length === 0),
    describe('region', uniq(places.map(({ region }) => region)), true),
    coverage.length === 1 && lastScanned(coverage),
    inactive.length > 0 && `not counted: ${list(inactive)}`,
  ];
  return <p class="scope quiet">{parts.filter(Boolean).join(' · ')}</p>;
}

const tileFilter = (severity: Severity): Filter => ({ severity, status: 'open' });

export const pressedTile = (filter: Filter): Severity | undefined =>
  WORST_FIRST.find((severity) => toFragment({ filter: tileFilter(severity) }) === toFragment({ filter }).toLowerCase());

/** `pressed` is the tile whose filter is set. */
function Tiles({ pressed }: { pressed?: Severity }) {
  const { navigate } = usePage();
  const open = groupBy(openFindings, ({ severity }) => severity);
  if (open.size === 0) return null;
  return (
    <div class="counts">
      {WORST_FIRST.map((severity) => (
        <button
          key={severity}
          type="button"
          class={severity}
          disabled={!open.has(severity)}
          aria-pressed={severity === pressed}
          onClick={() => navigate({ filter: severity === pressed ? {} : tileFilter(severity) }, 'link')}
        >
          <b>{formatNumber(open.get(severity)?.length ?? 0)}</b> {severity}
        </button>
      ))}
    </div>
  );
}

function Worst() {
  const worst = allGroups.slice(0, WORST_SHOWN).filter(({ findings }) => isOpen(findings[0]));
  if (worst.length === 0) return null;
  return (
    <section class="worst">
      <h2>Start with these</h2>
      <ol>
        {worst.map(({ key, findings: [finding] }) => (
          <li key={key}>
            <Badge severity={finding.severity} />
            <p>
              <PageLink to={{ filter: {}, resource: key }}>{clip(finding.resource.name, 80)}</PageLink>{' '}
              {finding.unconfirmed && <span class="badge partial">unconfirmed</span>}{' '}
              <Prose text={clip(finding.title, 300)} />{' '}
              {report.targets.length > 1 && <small>{placeLabel(finding)}</small>}
            </p>
          </li>
        ))}
      </ol>
    </section>
  );
}

export function Summary({ pressed }: { pressed?: Severity }) {
  const { tone, text } = headline(report.verdict);
  return (
    <header class="summary">
      <p class="brand quiet">
        <b>ltaudit</b> Launch templates and node groups
      </p>
      <h1 class={tone}>{text}</h1>
      <Scope />
      <Limits />
      <Tiles pressed={pressed} />
      <Worst />
      <CoverageList />
      <Notes />
    </header>
  );
}
