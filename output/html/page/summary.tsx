import { uniq } from 'es-toolkit';
import type { Target } from '../../../core/model/finding';
import { groupBy } from '../../../core/util/collections';
import { clip, count, formatNumber, list, toSafeLine } from '../../../core/util/text';
import type { Group, PageData, PageFinding } from '../data';
import { findingState, verdict } from '../verdict';
import { usePage } from './context';
import { CoverageList, lastScanned } from './coverage';
import { Limits, Notes } from './limits';
import { Badge, Prose, ViewLink, WORST_FIRST } from './parts';
import { placeLabel, readableTime } from './wording';

const WORST_SHOWN = 3;

interface Props {
  data: PageData;
  /** The most urgent first. */
  groups: Group[];
  findings: PageFinding[];
}

/** When and where, in one line. Where there is a list of coverage, it names the accounts. */
function Scope({ data, findings }: Omit<Props, 'groups'>) {
  const { accountLabel } = usePage();
  const { asOf, targets, coverage = [] } = data;
  const places: Target[] = [...targets, ...coverage];
  const describe = (noun: string, values: string[], areNamed: boolean) => {
    if (values.length < 2) return values[0] && `${noun} ${values[0]}`;
    return `${count(values.length, noun)}${areNamed ? `: ${list(values, 20)}` : ''}`;
  };
  const byState = groupBy(findings, findingState);
  const settled = (['muted', 'resolved'] as const).flatMap((state) => {
    const total = byState.get(state)?.length;
    return total ? [`${formatNumber(total)} ${state}`] : [];
  });
  const parts = [
    `As of ${readableTime(asOf)}`,
    describe('account', uniq(places.map(({ account }) => accountLabel(account))), coverage.length === 0),
    describe('region', uniq(places.map(({ region }) => region)), true),
    coverage.length === 1 && lastScanned(coverage),
    settled.length > 0 && `not counted: ${list(settled)}`,
  ];
  return <p class="scope">{toSafeLine(parts.filter(Boolean).join(' · '))}</p>;
}

function Counts({ findings }: Pick<Props, 'findings'>) {
  const { navigate } = usePage();
  const open = groupBy(
    findings.filter((finding) => findingState(finding) === 'open'),
    ({ severity }) => severity,
  );
  if (open.size === 0) return null;
  return (
    <div class="counts">
      {WORST_FIRST.map((severity) => (
        <button
          key={severity}
          type="button"
          class={severity}
          disabled={!open.has(severity)}
          onClick={() => navigate({ filter: { severity, status: 'open' } }, 'jump')}
        >
          <b>{formatNumber(open.get(severity)?.length ?? 0)}</b> {severity}
        </button>
      ))}
    </div>
  );
}

function Worst({ data, groups }: Omit<Props, 'findings'>) {
  const page = usePage();
  const worst = groups.slice(0, WORST_SHOWN).filter(({ findings }) => findingState(findings[0]) === 'open');
  if (worst.length === 0) return null;
  return (
    <section class="worst">
      <h2>Look at first</h2>
      <ol>
        {worst.map(({ key, findings: [finding] }) => (
          <li key={key}>
            <Badge severity={finding.severity} />
            <p>
              <ViewLink view={{ filter: {}, resource: key }}>{clip(toSafeLine(finding.resource.name), 80)}</ViewLink>{' '}
              <Prose text={clip(finding.title, 300)} />{' '}
              {data.targets.length > 1 && <small>{toSafeLine(placeLabel(finding, page))}</small>}
            </p>
          </li>
        ))}
      </ol>
    </section>
  );
}

export function Summary({ data, groups, findings }: Props) {
  const { tone, text } = verdict(findings, data);
  return (
    <header class="summary">
      <p class="brand">
        <b>ltaudit</b> Launch templates and node groups
      </p>
      <h1 class={tone}>{text}</h1>
      <Scope data={data} findings={findings} />
      <Limits reach={data} />
      <Counts findings={findings} />
      <Worst data={data} groups={groups} />
      {data.coverage && <CoverageList coverage={data.coverage} gaps={data.gaps} findings={findings} />}
      <Notes notes={data.notes} />
    </header>
  );
}
