import { once } from 'es-toolkit';
import type { AccountName } from '../../../core/changes/change';
import type { Path } from '../../../core/changes/model';
import type { Manifest } from '../manifests/manifest';
import { asText, at, type Members } from '../values';
import type { Stack } from './stack';

/** The logical id in `!Ref X`, `!GetAtt X.Attribute` or `!Sub ${X.Attribute}`, and the attribute. */
export function referenceIn(written: unknown): { id?: string; attribute?: string } {
  const attribute = at(written, 'Fn::GetAtt');
  const [substituted] = [at(written, 'Fn::Sub')].flat();
  const text = at(written, 'Ref') ?? (Array.isArray(attribute) ? attribute.join('.') : attribute);
  const [, id, name] =
    asText(text ?? asText(substituted)?.match(/^\$\{(.*)\}$/)?.[1])?.match(/^(\w+)(?:\.(\w+))?$/) ?? [];
  return { id, attribute: name };
}

/** CloudFormation makes up a name that the file does not give, and tags the resource with its logical id. */
function accountName({ resource, settings }: Manifest, nameProperty: string): AccountName {
  const [name, cluster] = [nameProperty, 'ClusterName'].map((property) => asText(settings.get(property).value));
  return {
    name: resource.type === 'nodegroup' ? name && cluster && `${cluster}/${name}` : name,
    logicalId: resource.name,
  };
}

/** What is read in the same way from a template, a node group and an Auto Scaling group. */
export function commonTo(manifest: Manifest, stack: Stack, nameProperty: string) {
  const { root, settings } = manifest;
  const values = once((): Members => {
    const condition = root.get('Condition').written;
    const decided = condition === undefined || stack.condition(condition);
    return { ...manifest.applied(), Condition: decided === true ? undefined : decided };
  });
  return {
    values,
    pathOf: (path: Path) => (path[0] === 'Condition' ? path : [...settings.path, ...path]),
    fixedName: () => {
      const { [nameProperty]: name, ClusterName: cluster } = values();
      return name === undefined ? undefined : { path: [...settings.path, nameProperty], value: [name, cluster] };
    },
    isRetained: /^Retain/.test(asText(root.get('DeletionPolicy').value) ?? ''),
    inAccount: accountName(manifest, nameProperty),
  };
}
