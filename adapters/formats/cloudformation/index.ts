/** Finds the launch templates and groups in a CloudFormation template, such as one that the CDK has synthesized. */
import { Field } from '../../../core/changes/field';
import { annotatedDirectives } from '../directives';
import { CLOUDFORMATION_TYPES } from '../kinds';
import type { ManifestFile } from '../manifest-file';
import type { Reader } from '../manifests/manifest';
import { holdsKind } from '../spotting';
import { asBlock, asMembers, asTags, asText, at } from '../values';
import { readNodegroup, readScalingGroup } from './groups';
import type { Scope } from './links';
import { Stack } from './stack';
import { readTemplate } from './templates';

const reader =
  (scope: Scope): Reader =>
  (manifest) => {
    if (manifest.resource.type === 'launch-template') return readTemplate(manifest, scope.stack);
    return (manifest.resource.type === 'nodegroup' ? readNodegroup : readScalingGroup)(manifest, scope);
  };

export function readCloudFormation(document: unknown, file: ManifestFile): void {
  const resources = asMembers(at(document, 'Resources'));
  const scope: Scope = { stack: new Stack(document), templates: new Map() };
  // A template does not name its stack, so the file's name stands for it, as it does in cdk.out.
  const stackName = file.name.replace(/.*\/|\.(json|ya?ml)$/g, '');
  for (const [name, resource] of Object.entries(resources)) {
    const line = file.yaml.lines.lineAt(resources, [name]);
    if (name.startsWith('Fn::ForEach') && holdsKind(JSON.stringify(resource)))
      file.unread.push({ line, message: `${name} makes templates or groups in a loop. Check the processed template.` });
    const type = CLOUDFORMATION_TYPES.get(asText(at(resource, 'Type')) ?? '');
    const condition = at(resource, 'Condition');
    if (!type || (condition !== undefined && scope.stack.condition(condition) === false)) continue;
    const root = new Field(resource);
    const directives = [...file.comments.inBlock(line), ...annotatedDirectives(at(resource, 'Metadata'))];
    const manifest = file.add(resource, directives, {
      resource: { type, id: name, name },
      identity: JSON.stringify([stackName, type, name]),
      // The CDK names each file after its stack, so there another name is another stack.
      identityInFile: file.name.endsWith('.template.json') ? undefined : JSON.stringify([type, name]),
      tool: 'cloudformation',
      tags: asTags(at(resource, 'Properties', 'Tags')),
      apiVersion: '',
      kind: '',
      sources: [asMembers(document)],
      applied: () => asBlock(scope.stack.resolve(at(resource, 'Properties')), 'Properties'),
      root,
      settings: root.get('Properties'),
      creates: true,
      updates: true,
      read: reader(scope),
    });
    if (type === 'launch-template') scope.templates.set(name, manifest);
  }
}
