import { setTimeout as sleep } from 'node:timers/promises';
import { DescribeEventBusCommand, EventBridgeClient, PutEventsCommand } from '@aws-sdk/client-eventbridge';
import { sumBy } from 'es-toolkit';
import type { Gap } from '../../core/model/report';
import { errorMessage } from '../../core/util/errors';
import { MINUTE } from '../../core/util/time';
import type { News } from '../../output/alerts/news';
import { mostUrgentFirst } from '../../output/view/urgency';
import { type Connection, connect, errorName, gapReason } from '../aws/client';
import { neverRetryUnanswered } from './send-once';

export interface EventBus {
  client: EventBridgeClient;
  nameOrArn: string;
}

/** A bus that is given by its ARN is called in its own region. Destroy `client` when done. */
export function connectEventBus(nameOrArn: string, connection: Connection = {}): EventBus {
  const region = nameOrArn.split(':')[3] ?? connection.region;
  return { client: connect(EventBridgeClient, { ...connection, region }), nameOrArn };
}

/** EventBridge accepts an event for a bus that does not exist, and drops it. Undefined when the check itself fails. */
export const busExists = ({ client, nameOrArn }: EventBus): Promise<boolean | undefined> =>
  client.send(new DescribeEventBusCommand({ Name: nameOrArn })).then(
    () => true,
    (error: unknown) => (errorName(error) === 'ResourceNotFoundException' ? false : undefined),
  );

const BATCH = { entries: 10, bytes: 250_000 };
const ATTEMPTS = 3;
const TEMPORARY_ERRORS = ['InternalFailure', 'InternalException', 'ThrottlingException'];

const outgoing = (news: News, bus: EventBus) => ({
  id: news.id,
  entry: {
    EventBusName: bus.nameOrArn,
    Source: 'ltaudit',
    DetailType: 'ltaudit finding',
    Resources: news.resource.arn ? [news.resource.arn] : undefined,
    Detail: JSON.stringify({ schemaVersion: 1, ...news }),
  },
});
type Outgoing = ReturnType<typeof outgoing>;

const bytesOf = ({ entry }: Outgoing): number => Buffer.byteLength(entry.Detail);

function batches(events: Outgoing[]): Outgoing[][] {
  const all: Outgoing[][] = [];
  for (const event of events) {
    const open = all.at(-1);
    if (open && open.length < BATCH.entries && sumBy([...open, event], bytesOf) <= BATCH.bytes) open.push(event);
    else all.push([event]);
  }
  return all;
}

/** PutEvents succeeds even when entries fail. This gives the error code of each, or undefined where it was accepted. */
async function put({ client }: EventBus, batch: Outgoing[], timeout: number, abortSignal: AbortSignal) {
  const command = new PutEventsCommand({ Entries: batch.map(({ entry }) => entry) });
  neverRetryUnanswered(command.middlewareStack, 'EventBridge');
  const { Entries = [] } = await client.send(command, { abortSignal, requestTimeout: timeout });
  return batch.map((_, index) =>
    Entries[index]?.EventId ? undefined : (Entries[index]?.ErrorCode ?? 'an empty answer'),
  );
}

/** Sends one event for each change, the most urgent first, within `time`. A failure is returned as a gap, never thrown. */
export async function sendEvents(bus: EventBus, news: (News & { test?: true })[], time = MINUTE) {
  const signal = AbortSignal.timeout(time);
  /** The ids of the findings whose event the bus accepted. */
  const accepted = new Set<string>();
  let failure: { reason: Gap['reason']; cause: string } | undefined;
  let waiting = news.toSorted(mostUrgentFirst).map((item) => outgoing(item, bus));
  try {
    for (let attempt = 1; waiting.length > 0; attempt += 1) {
      if (attempt > 1) await sleep(50 * 2 ** attempt, undefined, { signal });
      const again: Outgoing[] = [];
      for (const batch of batches(waiting)) {
        const codes = await put(bus, batch, time, signal);
        for (const [index, event] of batch.entries()) {
          const code = codes[index];
          if (!code) accepted.add(event.id);
          else if (attempt < ATTEMPTS && TEMPORARY_ERRORS.includes(code)) again.push(event);
          else failure = { reason: gapReason({ name: code }), cause: code };
        }
      }
      waiting = again;
    }
  } catch (error) {
    failure = signal.aborted
      ? { reason: 'failed', cause: 'it did not answer in time' }
      : { reason: gapReason(error), cause: errorMessage(error) };
  }
  if (!failure) return { accepted, gaps: [] };
  const message = `The event bus ${bus.nameOrArn} did not accept every event (${failure.cause}).`;
  const gap: Gap = { source: 'event-bus', reason: failure.reason, action: 'events:PutEvents', message };
  return { accepted, gaps: [gap] };
}
