/** Reads the run's own CloudTrail events with ltaudit's parser. */
import assert from 'node:assert/strict';
import { type Event, paginateLookupEvents } from '@aws-sdk/client-cloudtrail';
import { eventRecord } from '../../adapters/sources/events/record';
import { MINUTE } from '../../core/util/time';
import type { Session } from './session';

/**
 * Waits for `count` events of the action that this run sent, and checks that each gives its caller. They are picked by
 * the run's name anywhere in their text, so that an event with unexpected keys is found and then fails its check.
 */
export async function awaitEvents(session: Session, action: string, count: number, isWanted = (_text: string) => true) {
  const Events = await session.waitFor(`${count} of CloudTrail's ${action} events`, 20, async () => {
    const found: Event[] = [];
    const pages = paginateLookupEvents(
      { client: session.aws.cloudtrail },
      {
        LookupAttributes: [{ AttributeKey: 'EventName', AttributeValue: action }],
        StartTime: new Date(session.startedAt - 5 * MINUTE),
      },
    );
    for await (const page of pages) found.push(...(page.Events ?? []));
    const own = found.filter(({ CloudTrailEvent: text = '' }) => text.includes(session.name) && isWanted(text));
    return own.length >= count && own;
  });
  session.save(`answers/events-${action}.json`, { Events });
  return Events.map((record) => {
    const event = eventRecord.safeParse(record).data;
    assert(event, 'ltaudit cannot read the event, or ignores it.');
    assert(event.principal?.includes(session.account), `ltaudit reads the caller as ${event.principal}.`);
    assert(event.userAgent?.includes(session.name), `ltaudit reads the user agent as ${event.userAgent}.`);
    return event;
  });
}
