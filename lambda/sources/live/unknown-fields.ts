/**
 * The SDK silently drops a field that is newer than itself, and two versions that differ only there would look
 * identical. So the XML is counted against what the SDK made of it. Where values went missing, the launch data gains a
 * member with the hash of its XML: a repeated write still matches, and any other spelling counts as a change.
 */
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import type { DescribeLaunchTemplateVersionsResult } from '@aws-sdk/client-ec2';
import type { DeserializeMiddleware } from '@smithy/types';
import { type AwsClient, stackOf } from '../../aws';
import { isRecord } from '../../collections';
import { hashBytes } from '../../hash';

export const UNKNOWN_FIELDS = 'FieldsUnknownToLtaudit';

const LAUNCH_DATA = /<launchTemplateData\s*\/>|<launchTemplateData>.*?<\/launchTemplateData>/gs;
const USER_DATA = /<userData>[^<]*<\/userData>/;
const VALUE = />\s*[^<\s][^<]*</g;

function countValues(value: unknown): number {
  if (value === undefined || value === null) return 0;
  if (typeof value !== 'object') return Number(String(value).trim() !== '');
  if ('getTime' in value) return 1;
  return Object.values(value).reduce<number>((sum, member) => sum + countValues(member), 0);
}

function mark({ LaunchTemplateVersions = [] }: DescribeLaunchTemplateVersionsResult, body: Buffer): void {
  const written = body.toString('latin1').match(LAUNCH_DATA) ?? [];
  const parsed = LaunchTemplateVersions.flatMap(({ LaunchTemplateData }) => LaunchTemplateData ?? []);
  if (written.length !== parsed.length) return;
  for (const [index, data] of parsed.entries()) {
    const xml = (written[index] ?? '').replace(USER_DATA, '');
    if ((xml.match(VALUE)?.length ?? 0) > countValues({ ...data, UserData: undefined })) {
      Object.assign(data, { [UNKNOWN_FIELDS]: hashBytes(xml) });
    }
  }
}

export function noticeUnknownFields<Client extends AwsClient>(ec2: Client): Client {
  const bodies = new WeakMap<object, Buffer>();
  const concerns = ({ commandName }: { commandName?: string }) =>
    commandName === 'DescribeLaunchTemplateVersionsCommand';
  stackOf(ec2).addRelativeTo(
    ((next, context) => async (args) => {
      const result = await next(args);
      const { response } = result;
      if (concerns(context) && isRecord(response) && response.body instanceof Readable) {
        const body = await buffer(response.body);
        bodies.set(response, body);
        response.body = body;
      }
      return result;
    }) satisfies DeserializeMiddleware<object, object>,
    { relation: 'before', toMiddleware: 'bodyTimeout' },
  );
  stackOf(ec2).add(
    (next) => async (args) => {
      const result = await next(args);
      const body = bodies.get(Object(result.response));
      if (body) mark(result.output, body);
      return result;
    },
    { step: 'initialize' },
  );
  return ec2;
}
