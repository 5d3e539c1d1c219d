/** Which declared template a node group names. */
import { stringify } from 'safe-stable-stringify';
import { groupBy, isRecord } from '../../util/collections';
import type { Field } from '../field';
import { externalName, initialSetting, type Manifest } from './manifest';

/** The logical id in `!Ref X`, `!GetAtt X.LaunchTemplateId` or `!Sub ${X}`. */
export function logicalId(written: unknown): string | undefined {
  if (!isRecord(written)) return undefined;
  const target = written.Ref ?? [written['Fn::GetAtt'] ?? written['Fn::Sub']].flat()[0];
  return typeof target === 'string' ? target.match(/^(?:\$\{)?(\w+)/)?.[1] : undefined;
}

const key = (...parts: unknown[]): string[] => (parts.every(Boolean) ? [stringify(parts)] : []);

/** The same placeholder or function gives the same name, but only within one file. A patch may give any. */
function handle(kind: string, field: Field, { file, tool }: Manifest): string[] {
  if (field.replacements.length > 0) return [];
  const isLocal = tool === 'cloudformation' || field.value === undefined;
  return key(kind, field.written, isLocal ? file : 'anywhere');
}

/** The ways in which a group could name this template. */
function handlesOffered(template: Manifest): string[] {
  const { settings, root, tool, file, resource } = template;
  if (tool === 'cloudformation')
    return [...key('logical id', resource.name, file), ...handle('name', settings.get('LaunchTemplateName'), template)];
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
    ...key('logical id', logicalId(reference.get('id').written), group.file),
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
export function templateFinder(manifests: readonly Manifest[]): (group: Manifest) => Manifest | undefined {
  const entries = manifests
    .filter(({ resource }) => resource.type === 'launch-template')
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
}
