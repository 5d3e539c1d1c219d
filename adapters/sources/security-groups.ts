import { paginateDescribeSecurityGroups } from '@aws-sdk/client-ec2';
import * as z from 'zod';
import type { SecurityGroup } from '../../core/model/inventory';
import { collect } from '../aws/client';
import { newestCopy } from './common/distinct';
import { lookedUp } from './common/reading';
import { savedList } from './common/saved-list';
import { optional, text } from './common/values';
import type { SourceAdapter } from './source';

const record = z
  .object({ GroupId: text, GroupName: optional(text), OwnerId: optional(text), IsGone: optional(z.literal(true)) })
  .transform(({ GroupId, GroupName, OwnerId, IsGone }) => ({
    id: GroupId,
    name: GroupName,
    owner: OwnerId,
    isGone: IsGone,
  }));

export const securityGroups: SourceAdapter<SecurityGroup> = {
  read: lookedUp<SecurityGroup>(record, {
    filters: { id: 'group-id', name: 'group-name' },
    describe: (Filters, { ec2 }) =>
      collect(
        paginateDescribeSecurityGroups({ client: ec2 }, { Filters, MaxResults: 1000 }),
        (page) => page.SecurityGroups,
      ),
    isUsable: ({ isGone }) => !isGone,
    // Its owner distinguishes a deleted group from one that another account shares and that may not be listed here.
    onceGone: (group) => ({ ...group, isGone: true }),
  }),
  ...savedList('securityGroups', record, ({ id, name, owner, isGone }) => ({
    GroupId: id,
    GroupName: name,
    OwnerId: owner,
    IsGone: isGone,
  })),
  merge: newestCopy(({ isGone }) => Number(!isGone)),
};
