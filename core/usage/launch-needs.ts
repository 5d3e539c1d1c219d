/** The images, key pairs and security groups that users need in order to launch. Only these are asked about. */

import { uniq } from 'es-toolkit';
import { riskySettingsOf } from '../launch/risky-settings';
import type { Version } from '../model/version';
import type { Context, TemplateVersion } from './context';
import { versionsInUse } from './in-use';
import type { User } from './users';

export interface Need {
  source: 'images' | 'keyPairs' | 'securityGroups';
  /** An image has an id, a key pair a name, and a security group either. */
  id?: string;
  name?: string;
  /** Where the version or override names it, such as `ImageId`. */
  field: string;
}

/** One version that a user would launch. */
export interface PlannedLaunch extends TemplateVersion {
  user: User;
  hasImage: boolean;
  needs: Need[];
}

interface Named {
  ImageId?: unknown;
  KeyName?: unknown;
  SecurityGroupIds?: unknown;
  SecurityGroups?: unknown;
  NetworkInterfaces?: { Groups?: unknown }[];
}

const texts = (value: unknown): string[] =>
  uniq([value].flat().filter((item) => typeof item === 'string')).filter((text) => text !== '');

export function needsIn(version: Version, override?: string): Need[] {
  const data: Named = version.launch.data;
  const ofInterfaces = data.NetworkInterfaces?.flatMap(({ Groups }) => Groups);
  const groups = (field: string, value: unknown) =>
    texts(value).map(
      (text): Need => ({ source: 'securityGroups', field, [text.startsWith('sg-') ? 'id' : 'name']: text }),
    );
  return [
    // A `resolve:ssm:` image is looked up at launch.
    ...texts(override ?? data.ImageId)
      .filter((id) => id.startsWith('ami-'))
      .map((id): Need => ({ source: 'images', id, field: 'ImageId' })),
    ...texts(data.KeyName).map((name): Need => ({ source: 'keyPairs', name, field: 'KeyName' })),
    ...groups('SecurityGroupIds', data.SecurityGroupIds),
    ...groups('SecurityGroups', data.SecurityGroups),
    ...groups('NetworkInterfaces.Groups', ofInterfaces),
  ];
}

/** What the users' own node groups, Auto Scaling groups and fleets would launch. Batch reports its own failures. */
export function plannedLaunches(context: Context): PlannedLaunch[] {
  const isJudged = ({ resource, source, isBeingDeleted }: User) =>
    !isBeingDeleted &&
    resource.type !== 'compute-environment' &&
    (source !== 'groups' || resource.type === 'auto-scaling-group');
  return context.users.filter(isJudged).flatMap((user) =>
    user.launchOptions.flatMap(({ reference, imageId }) => {
      const template = context.template(reference);
      const version = template && context.resolveSurely(template, reference.version);
      if (!template || !version) return [];
      const hasImage = Boolean(imageId || version.launch.data.ImageId);
      return [{ user, template, version, hasImage, needs: needsIn(version, imageId) }];
    }),
  );
}

/** The needs of what users would launch, and of each latest version that a fix may advise moving to. */
export function needsToLookUp(context: Context): Need[] {
  const candidates = context.ownTemplates.flatMap((template) => {
    const latest = template.versions.at(-1);
    const mayMove =
      context.usesOf(template).some(({ reference }) => reference.version === '$Default') ||
      versionsInUse(template, context).some(({ version }) => version !== latest && riskySettingsOf(version).length > 0);
    return latest && mayMove ? needsIn(latest) : [];
  });
  return [...context.shared(plannedLaunches).flatMap(({ needs }) => needs), ...candidates];
}
