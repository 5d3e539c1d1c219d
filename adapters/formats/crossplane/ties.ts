/** Which declared template a node group names. */
import { stringify } from 'safe-stable-stringify';
import type { Field } from '../../../core/changes/field';
import { groupBy } from '../../../core/util/collections';
import { type Manifest, perSide } from '../manifests/manifest';
import { externalName, initialSetting } from './settings';

const key = (...parts: unknown[]): string[] => (parts.every(Boolean) ? [stringify(parts)] : []);

/** The same placeholder gives the same name, but only within one file. A patch may give any. */
function handle(kind: string, field: Field, { file }: Manifest): string[] {
  if (field.replacements.length > 0) return [];
  const isLocal = field.value === undefined;
  return key(kind, field.written, isLocal ? file : 'anywhere');
}

/** The ways in which a group could name this template. */
function handlesOffered(template: Manifest): string[] {
  const { settings, root } = template;
  return [
    ...handle('name', settings.get('name'), template),
    ...[externalName(template), root.get('status', 'atProvider', 'id')].flatMap((id) => handle('id', id, template)),
    ...handle('object', root.get('metadata', 'name'), template),
  ];
}

function handlesWanted(group: Manifest): string[] {
  const reference = initialSetting(group, 'launchTemplate');
  const objects = ['idRef', 'nameRef'].flatMap((ref) => [
    reference.get(ref, 'name'),
    reference.get(ref, 'from', 'name'),
  ]);
  return [
    ...handle('id', reference.get('id'), group),
    ...handle('name', reference.get('name'), group),
    ...objects.flatMap((name) => handle('object', name, group)),
  ];
}

/** Overlays repeat names, so the nearest scope with a match decides: the file, its folder, then all files. */
const scopes = ({ file }: Manifest): string[] => [`file ${file}`, `folder ${file.replace(/[^/]*$/, '')}`, 'all'];

/** Past this many namesakes, none is taken to be the one. */
const MOST_NAMESAKES = 100;

/** Gives a node group's template, where exactly one fits. */
export const templateFinder = perSide(({ manifests }): ((group: Manifest) => Manifest | undefined) => {
  const entries = manifests
    .filter(({ resource, tool }) => resource.type === 'launch-template' && tool !== 'cloudformation')
    .flatMap((template) =>
      [...new Set(handlesOffered(template))].flatMap((offered) =>
        scopes(template).map((scope) => ({ place: scope + offered, template })),
      ),
    );
  const index = groupBy(entries, ({ place }) => place);
  return (group) => {
    const wanted = handlesWanted(group);
    for (const place of scopes(group).flatMap((scope) => wanted.map((name) => scope + name))) {
      const namesakes = index.get(place) ?? [];
      if (namesakes.length > MOST_NAMESAKES) return undefined;
      const fitting = namesakes.filter(
        ({ template: { region } }) => !region || !group.region || region === group.region,
      );
      if (fitting.length > 0) return fitting.length === 1 ? fitting[0]?.template : undefined;
    }
    return undefined;
  };
});
