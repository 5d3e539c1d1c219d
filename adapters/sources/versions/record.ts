import * as z from 'zod';
import type { Template } from '../../../core/model/inventory';
import { asSessionOf, sessionName, withoutSession } from '../../../core/model/principal';
import type { LaunchData } from '../../../core/model/version';
import { isRecord } from '../../../core/util/collections';
import { hashBytes } from '../../../core/util/hash';
import { perObject } from '../../../core/util/per-object';
import { iso } from '../../../core/util/time';
import { optional, text, time } from '../common/values';

/** The members that rules read, checked so that one odd record cannot stop a rule. The data itself passes whole. */
const checkedMembers = z.object({
  UserData: optional(z.string()),
  BlockDeviceMappings: optional(z.array(z.object({}))),
  NetworkInterfaces: optional(z.array(z.object({}))),
  InstanceMarketOptions: optional(z.object({ SpotOptions: optional(z.object({ ValidUntil: optional(time) })) })),
});

/** The versions of a loop share one object, which is checked once. */
const check = perObject((data: LaunchData) => checkedMembers.safeParse(data));

/** A version without data must not pass as an empty one, or a `--query` that dropped it would make all of them no-ops. */
const launchData = z.custom<LaunchData>(isRecord, 'Expected the launch data').transform((data, context) => {
  const checked = check(data);
  for (const { path, message } of checked.error?.issues ?? []) context.addIssue({ code: 'custom', path, message });
  const validUntil = checked.data?.InstanceMarketOptions?.SpotOptions?.ValidUntil;
  if (validUntil === undefined) return data;
  // The one date in launch data, which each source spells in its own way.
  const market = data.InstanceMarketOptions as { SpotOptions: object };
  return {
    ...data,
    InstanceMarketOptions: { ...market, SpotOptions: { ...market.SpotOptions, ValidUntil: iso(validUntil) } },
  };
});

const userDataDigest = z.object({
  exact: z.string(),
  hash: z.string(),
  packed: z.boolean().optional(),
  secrets: z.array(z.object({ kind: z.string(), line: z.int(), part: z.int().optional() })),
  searched: z.boolean(),
});

export const versionRecord = z
  .object({
    LaunchTemplateId: z.string(),
    LaunchTemplateName: optional(z.string()),
    VersionNumber: z.int().positive(),
    CreateTime: time,
    CreatedBy: optional(text),
    DefaultVersion: optional(z.boolean()),
    LaunchTemplateData: launchData,
    VersionDescription: optional(z.string()),
    // A snapshot has these in place of the texts.
    DescriptionHash: optional(z.string()),
    UserDataDigest: optional(userDataDigest),
  })
  .transform((record) => ({
    templateId: record.LaunchTemplateId,
    templateName: record.LaunchTemplateName,
    isDefault: record.DefaultVersion === true,
    number: record.VersionNumber,
    at: record.CreateTime,
    by: record.CreatedBy && withoutSession(record.CreatedBy),
    session: record.CreatedBy && sessionName(record.CreatedBy),
    descriptionHash: record.VersionDescription
      ? hashBytes(record.VersionDescription).slice(0, 6)
      : record.DescriptionHash,
    data: record.LaunchTemplateData,
    digested: record.UserDataDigest,
  }));

export const writeVersions = ({ id, name, versions, defaultVersion }: Template) =>
  versions.map(({ number, at, by, sessionTool, descriptionHash, launch, userData }) => ({
    LaunchTemplateId: id,
    LaunchTemplateName: name,
    VersionNumber: number,
    CreateTime: iso(at),
    CreatedBy: asSessionOf(sessionTool, by),
    DefaultVersion: number === defaultVersion,
    DescriptionHash: descriptionHash,
    LaunchTemplateData: launch.data,
    UserDataDigest: userData && {
      exact: userData.exact,
      hash: userData.hash,
      packed: userData.packed,
      secrets: userData.secrets,
      searched: userData.searched,
    },
  }));
