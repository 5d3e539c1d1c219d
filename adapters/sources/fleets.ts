/** EC2 fleets and Spot fleets, which say the same things in different places. */
import { paginateDescribeFleets, paginateDescribeSpotFleetRequests } from '@aws-sdk/client-ec2';
import * as z from 'zod';
import type { Fleet, LaunchOption } from '../../core/model/inventory';
import { specification, toReference, toSpecification } from '../records/launch-choice';
import { listOf, optional, tagList, text, time, withoutRepeats, writeTags, writeTime } from '../records/values';
import { collect, listed } from './reading';
import type { ListSource } from './source';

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

export const fleets: ListSource<Fleet> = {
  record: z
    .object({
      FleetId: text,
      FleetState: z.string(),
      Type: optional(z.string()),
      CreateTime: optional(time),
      Tags: tagList,
      TargetCapacitySpecification: optional(z.object({ TotalTargetCapacity: optional(z.int()) })),
      LaunchTemplateConfigs: launchOptions,
    })
    .transform((record) => ({
      id: record.FleetId,
      ...launching(record.FleetState, record.Type),
      targetCapacity: record.TargetCapacitySpecification?.TotalTargetCapacity,
      createdAt: record.CreateTime,
      tags: record.Tags,
      launchOptions: record.LaunchTemplateConfigs,
    })),
  write: (fleet) => ({
    FleetId: fleet.id,
    FleetState: fleet.isOpen ? 'active' : 'deleted',
    CreateTime: writeTime(fleet.createdAt),
    Tags: writeTags(fleet.tags),
    TargetCapacitySpecification: { TotalTargetCapacity: fleet.targetCapacity },
    ...writeConfig(fleet),
  }),
  read: listed(({ ec2 }) =>
    collect(paginateDescribeFleets({ client: ec2 }, { MaxResults: 1000 }), (page) => page.Fleets),
  ),
  key: ({ id }) => id,
  progress: (fleet) => Number(!fleet.isOpen),
};

export const spotFleets: ListSource<Fleet> = {
  ...fleets,
  record: z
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
    .transform(({ SpotFleetRequestConfig: config, ...record }) => ({
      id: record.SpotFleetRequestId,
      ...launching(record.SpotFleetRequestState, config.Type),
      targetCapacity: config.TargetCapacity,
      createdAt: record.CreateTime,
      tags: record.Tags,
      launchOptions: config.LaunchTemplateConfigs,
    })),
  write: (fleet) => ({
    SpotFleetRequestId: fleet.id,
    SpotFleetRequestState: fleet.isOpen ? 'active' : 'cancelled',
    CreateTime: writeTime(fleet.createdAt),
    Tags: writeTags(fleet.tags),
    SpotFleetRequestConfig: { TargetCapacity: fleet.targetCapacity, ...writeConfig(fleet) },
  }),
  read: listed(({ ec2 }) =>
    collect(
      paginateDescribeSpotFleetRequests({ client: ec2 }, { MaxResults: 1000 }),
      (page) => page.SpotFleetRequestConfigs,
    ),
  ),
};
