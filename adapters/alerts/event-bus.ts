import { setTimeout as sleep } from 'node:timers/promises';
import {
  DescribeEventBusCommand,
  EventBridgeClient,
  PutEventsCommand,
  type PutEventsRequestEntry,
} from '@aws-sdk/client-eventbridge';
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

interface Outgoing {
  id: string;
  entry: PutEventsRequestEntry & { Detail: string };
}

interface Sent {
  /** The ids of the findings whose event the bus accepted. */
  accepted: Set<string>;
  gaps: Gap[];
}

function batches(events: Outgoing[]): Outgoing[][] {
  const all: { events: Outgoing[]; bytes: number }[] = [];
  for (const event of events) {
    const bytes = Buffer.byteLength(event.entry.Detail);
    const open = all.at(-1);
    if (open && open.events.length < BATCH.entries && open.bytes + bytes <= BATCH.bytes) {
      open.events.push(event);
      open.bytes += bytes;
    } else all.push({ events: [event], bytes });
  }
  return all.map((batch) => batch.events);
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
export async function sendEvents(bus: EventBus, news: (News & { test?: true })[], time = MINUTE): Promise<Sent> {
  const signal = AbortSignal.timeout(time);
  const accepted = new Set<string>();
  let failure: { reason: Gap['reason']; cause: string } | undefined;
  let waiting = news.toSorted(mostUrgentFirst).map(
    (item): Outgoing => ({
      id: item.id,
      entry: {
        EventBusName: bus.nameOrArn,
        Source: 'ltaudit',
        DetailType: 'ltaudit finding',
        Resources: item.resource.arn ? [item.resource.arn] : undefined,
        Detail: JSON.stringify({ schemaVersion: 1, ...item }),
      },
    }),
  );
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
  return { accepted, gaps: [{ source: 'event-bus', reason: failure.reason, action: 'events:PutEvents', message }] };
}
