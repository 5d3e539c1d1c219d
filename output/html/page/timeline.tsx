import { useMemo } from 'preact/hooks';
import type { DatedTimeline } from '../data';
import { Plot } from './charts/plot';
import { updatesFigure } from './charts/updates';
import { versionsFigure } from './charts/versions';
import { usePage } from './context';

export const timelineFigure = (timeline: DatedTimeline) =>
  timeline.kind === 'versions' ? versionsFigure(timeline) : updatesFigure(timeline);

export function TimelineFigure({ timeline }: { timeline: DatedTimeline }) {
  const { isPrinting } = usePage();
  const { caption, panels, legend, table } = useMemo(() => timelineFigure(timeline), [timeline]);
  const printed = isPrinting && table.isPrinted;
  return (
    <figure>
      <figcaption>{caption}</figcaption>
      <div class="panels row">
        {panels.map((panel) => (
          <Plot key={panel.title} panel={panel} />
        ))}
      </div>
      {legend.length > 0 && (
        <p class="legend row small" aria-hidden="true">
          {legend.map(({ style, text }) => (
            <span key={style} class={style}>
              {text}
            </span>
          ))}
        </p>
      )}
      {table.rows.length > 0 && (!isPrinting || printed) && (
        <details open={printed}>
          <summary>{table.title}</summary>
          <table>
            <thead>
              <tr>
                {table.columns.map((column) => (
                  <th key={column} scope="col">
                    {column}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody>
              {table.rows.map((row, index) => (
                <tr key={index}>
                  {row.map((cell, column) => (
                    <td key={column}>{cell}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </details>
      )}
    </figure>
  );
}
