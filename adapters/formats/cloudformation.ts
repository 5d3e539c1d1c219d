import { Field } from '../../core/changes/field';
import { annotatedDirectives } from './directives';
import { CLOUDFORMATION_TYPES, holdsKind } from './kinds';
import type { ManifestFile } from './manifest-file';
import { asMembers, asTags, asText, at } from './values';

export function readCloudFormation(document: unknown, file: ManifestFile): void {
  const resources = asMembers(at(document, 'Resources'));
  for (const [name, resource] of Object.entries(resources)) {
    const line = file.yaml.lines.lineAt(resources, [name]);
    if (name.startsWith('Fn::ForEach') && holdsKind(JSON.stringify(resource)))
      file.unread.push({ line, message: `${name} makes templates or groups in a loop. Check the processed template.` });
    const type = CLOUDFORMATION_TYPES.get(asText(at(resource, 'Type')) ?? '');
    if (!type) continue;
    const root = new Field(resource);
    const directives = [...file.comments.inBlock(line), ...annotatedDirectives(at(resource, 'Metadata'))];
    file.add(resource, directives, {
      resource: { type, id: name, name },
      tool: 'cloudformation',
      tags: asTags(at(resource, 'Properties', 'Tags')),
      apiVersion: '',
      root,
      settings: root.get('Properties'),
      creates: true,
      updates: true,
    });
  }
}
