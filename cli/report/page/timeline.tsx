import { useMemo } from 'preact/hooks';
import type { DatedTimeline } from '../data';
import { Plot } from './charts/plot';
import type { Medium } from './charts/theme';
import { updatesFigure } from './charts/updates';
import { versionsFigure } from './charts/versions';

interface Props {
  timeline: DatedTimeline;
  medium: Medium;
  /** Without the drawing, the caption and the table remain. */
  drawn: boolean;
}

export function TimelineFigure({ timeline, medium, drawn }: Props) {
  const { caption, panels, legend, table } = useMemo(
    () => (timeline.kind === 'versions' ? versionsFigure(timeline) : updatesFigure(timeline)),
    [timeline],
  );
  const printed = medium === 'print' && table.prints;
  return (
    <figure>
      <figcaption>{caption}</figcaption>
      {drawn && (
        <div class="panels">
          {panels.map((panel) => (
            <Plot key={panel.title} panel={panel} medium={medium} share={1 / panels.length} />
          ))}
        </div>
      )}
      {drawn && legend.length > 0 && (
        <p class="legend" aria-hidden="true">
          {legend.map(({ symbol, text }) => (
            <span key={symbol} class={symbol}>
              {text}
            </span>
          ))}
        </p>
      )}
      {table.rows.length > 0 && (medium !== 'print' || printed) && (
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
