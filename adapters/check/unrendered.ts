/** Text and code that yield manifests only once a tool has run them. */
import { holdsKind, mentionsKind } from '../formats/spotting';
import { asList, asText, at } from '../formats/values';

interface Language {
  /** By the file's name, or by its text. */
  name?: RegExp;
  text?: RegExp;
  what: string;
  render: string;
}

/** Go, Jinja, ERB or Terraform template marks before any quote or comment on their line. */
export const TEMPLATE_MARK = /^[^#'"\n]*(\{[{%]|<%|%\{)/m;
/** ytt's templates are valid YAML, since their code is in comments. */
export const YTT_MARK = /(^|[:-] +)#@ /m;

const CROSSPLANE_RENDER = 'crossplane render XR COMPOSITION FUNCTIONS';

/** The first that fits decides. */
const LANGUAGES: Language[] = [
  { name: /(^|\/)functions\/.*\.(k|py)$/, what: 'a composition function', render: CROSSPLANE_RENDER },
  { name: /\.k$/, what: 'KCL', render: 'kcl run' },
  { name: /\.cue$/, what: 'CUE', render: 'cue export --out yaml' },
  { name: /\.(j|lib)sonnet$/, what: 'Jsonnet', render: 'jsonnet FILE' },
  { name: /\.tftpl$/, text: /^[^#'"\n]*%\{/m, what: 'a Terraform template', render: 'terraform show -json PLANFILE' },
  { name: /\.(j2|jinja2?)$/, text: /\{%/, what: 'a Jinja template', render: 'jinja2 FILE DATA' },
  { name: /\.erb$/, text: /<%/, what: 'an ERB template', render: 'erb FILE' },
  { text: YTT_MARK, what: 'a ytt template', render: 'ytt -f FOLDER' },
  { text: /\.observed\.|getCompositeResource/, what: 'a composition function', render: CROSSPLANE_RENDER },
  {
    name: /(^|\/)templates\//,
    text: /\.(Values|Release|Chart)\b|\{\{-? *(include|define) /,
    what: 'a Helm template',
    render: 'helm template CHART',
  },
];

export const isCode = (name: string): boolean => /\.(k|cue|jsonnet|libsonnet)$|(^|\/)functions\/.*\.py$/.test(name);

/** The end of a sentence about the file: what it is, and how to get what `check` can judge. */
export function howToRender(fileName: string, fileText: string): string {
  const language = LANGUAGES.find(({ name, text }) => name?.test(fileName) || text?.test(fileText));
  if (!language) return 'it is a template with placeholders. Render it with its own tool, and check the result.';
  return `it is ${language.what}. Check its output, for example with \`${language.render} | ltaudit check -\`.`;
}

/** Tests of a function spell out the resources that they expect, and deploy none. */
export function yieldsNodes(name: string, text: string): boolean {
  if (isCode(name) && /(^|\/)tests?\/|_test\.\w+$/.test(name)) return false;
  return holdsKind(text, name) || (name.endsWith('.py') && /\bupbound\.aws\w*\./.test(text) && mentionsKind(text));
}

export const RENDER_KUSTOMIZATION =
  'it is a kustomization that patches launch templates or groups. Check its output, for example with `kustomize build FOLDER | ltaudit check -`.';

/** A patch in a file of its own is read as a manifest. One that a kustomization holds or aims shows only in the output. */
export function patchesNodes(document: unknown): boolean {
  const entries = ['patches', 'patchesJson6902', 'patchesStrategicMerge'].flatMap((key) => asList(at(document, key)));
  const targets = [
    ...entries.map((entry) => at(entry, 'target')),
    ...asList(at(document, 'replacements')).flatMap((one) => asList(at(one, 'targets')).map((to) => at(to, 'select'))),
  ];
  return (
    targets.some((target) => mentionsKind(`${asText(at(target, 'group'))} ${asText(at(target, 'kind'))}`)) ||
    entries.some((entry) => holdsKind(asText(at(entry, 'patch') ?? entry) ?? ''))
  );
}
