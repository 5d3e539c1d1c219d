import { toDocument } from '../formats/json';
import { json } from '../text';
import { toAnnotations } from './github';
import { toMarkdown } from './markdown';
import { toSarif } from './sarif';
import { toCheckTable } from './table';
import type { CheckView, Surroundings } from './view';

/** A scan's document, led by what happens to the nodes. There are no totals when nothing was compared. */
function toJson(view: CheckView): string {
  const { schemaVersion, ...document } = toDocument(view);
  const { checked, uncompared, alreadyInBase } = view;
  const totals = view.comparesSides ? view.totals : undefined;
  return json({ schemaVersion, totals, checked, uncompared, alreadyInBase, ...document });
}

export const CHECK_FORMATS = {
  table: toCheckTable,
  json: toJson,
  sarif: (view, surroundings) => json(toSarif(view, surroundings)),
  github: toAnnotations,
  markdown: toMarkdown,
} satisfies Record<string, (view: CheckView, surroundings: Surroundings) => string>;
