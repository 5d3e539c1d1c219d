/** EC2 fleets and Spot fleets, which say the same things in different places. */
import { paginateDescribeFleets, paginateDescribeSpotFleetRequests } from '@aws-sdk/client-ec2';
import * as z from 'zod';
import type { Fleet, LaunchOption } from '../../core/model/inventory';
import { collect } from '../aws/client';
import { newestCopy } from './common/distinct';
import { specification, toReference, toSpecification } from './common/launch-choice';
import { listed } from './common/reading';
import { savedList } from './common/saved-list';
import { listOf, optional, tagList, text, time, withoutRepeats, writeTags, writeTime } from './common/values';
import type { SourceAdapter } from './source';

const launchOptions = listOf(
  z.object({ LaunchTemplateSpecification: specification, Overrides: listOf(z.object({ ImageId: optional(text) })) }),
).transform((configs) =>
  withoutRepeats(
    configs.flatMap(({ LaunchTemplateSpecification, Overrides }): LaunchOption[] => {
      const reference = toReference(LaunchTemplateSpecification, 'direct');
      const imageIds = Overrides.length > 0 ? Overrides.map(({ ImageId }) => ImageId || undefined) : [undefined];
      return reference ? imageIds.map((imageId) => ({ reference, imageId })) : [];
    }),
  ),
);

function launching(state: string, type = 'maintain'): Pick<Fleet, 'isMaintained' | 'isOpen'> {
  const isOpen = type !== 'instant' && /^(submitted|active|modifying)$/.test(state);
  return { isMaintained: isOpen && type === 'maintain', isOpen };
}

const writeConfig = (fleet: Fleet) => ({
  Type: fleet.isMaintained ? 'maintain' : 'request',
  LaunchTemplateConfigs: fleet.launchOptions.map(({ reference, imageId }) => ({
    LaunchTemplateSpecification: toSpecification(reference),
    Overrides: [{ ImageId: imageId }],
  })),
});

const fleetRecord = z
  .object({
    FleetId: text,
    FleetState: z.string(),
    Type: optional(z.string()),
    CreateTime: optional(time),
    Tags: tagList,
    TargetCapacitySpecification: optional(z.object({ TotalTargetCapacity: optional(z.int()) })),
    LaunchTemplateConfigs: launchOptions,
  })
  .transform(
    (record): Fleet => ({
      id: record.FleetId,
      ...launching(record.FleetState, record.Type),
      targetCapacity: record.TargetCapacitySpecification?.TotalTargetCapacity,
      createdAt: record.CreateTime,
      tags: record.Tags,
      launchOptions: record.LaunchTemplateConfigs,
    }),
  );

const writeFleet = (fleet: Fleet) => ({
  FleetId: fleet.id,
  FleetState: fleet.isOpen ? 'active' : 'deleted',
  CreateTime: writeTime(fleet.createdAt),
  Tags: writeTags(fleet.tags),
  TargetCapacitySpecification: { TotalTargetCapacity: fleet.targetCapacity },
  ...writeConfig(fleet),
});

export const fleets: SourceAdapter<Fleet> = {
  read: listed(fleetRecord, ({ ec2 }) =>
    collect(paginateDescribeFleets({ client: ec2 }, { MaxResults: 1000 }), (page) => page.Fleets),
  ),
  ...savedList('fleets', fleetRecord, writeFleet),
  merge: newestCopy((fleet) => Number(!fleet.isOpen)),
};

const spotFleetRecord = z
  .object({
    SpotFleetRequestId: text,
    SpotFleetRequestState: z.string(),
    CreateTime: optional(time),
    Tags: tagList,
    SpotFleetRequestConfig: z.object({
      Type: optional(z.string()),
      TargetCapacity: optional(z.int()),
      LaunchTemplateConfigs: launchOptions,
    }),
  })
  .transform(
    ({ SpotFleetRequestConfig: config, ...record }): Fleet => ({
      id: record.SpotFleetRequestId,
      ...launching(record.SpotFleetRequestState, config.Type),
      targetCapacity: config.TargetCapacity,
      createdAt: record.CreateTime,
      tags: record.Tags,
      launchOptions: config.LaunchTemplateConfigs,
    }),
  );

const writeSpotFleet = (fleet: Fleet) => ({
  SpotFleetRequestId: fleet.id,
  SpotFleetRequestState: fleet.isOpen ? 'active' : 'cancelled',
  CreateTime: writeTime(fleet.createdAt),
  Tags: writeTags(fleet.tags),
  SpotFleetRequestConfig: { TargetCapacity: fleet.targetCapacity, ...writeConfig(fleet) },
});

export const spotFleets: SourceAdapter<Fleet> = {
  ...fleets,
  read: listed(spotFleetRecord, ({ ec2 }) =>
    collect(
      paginateDescribeSpotFleetRequests({ client: ec2 }, { MaxResults: 1000 }),
      (page) => page.SpotFleetRequestConfigs,
    ),
  ),
  ...savedList('spotFleets', spotFleetRecord, writeSpotFleet),
};
