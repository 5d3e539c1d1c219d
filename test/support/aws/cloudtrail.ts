import { AwsError } from './faults';
import { derived } from './indexes';
import { pager, sorter } from './paging';
import { awsJson, epochSeconds, millis } from './protocols';

const page = pager({ most: 50, badSize: 'InvalidMaxResultsException', badToken: 'InvalidNextTokenException' });

const timed = derived((events) => events.map((event) => ({ event, at: millis(event.EventTime) })));
const sortEvents = sorter(
  ({ event }) => event.EventId,
  ({ at }) => at,
);

const ATTRIBUTES = {
  EventId: (event) => [event.EventId],
  EventName: (event) => [event.EventName],
  EventSource: (event) => [event.EventSource],
  Username: (event) => [event.Username],
  AccessKeyId: (event) => [event.AccessKeyId],
  ReadOnly: (event) => [String(event.ReadOnly ?? /^(Describe|List|Get|Lookup)/.test(event.EventName))],
  ResourceName: ({ Resources = [] }) => Resources.map((resource) => resource.ResourceName),
  ResourceType: ({ Resources = [] }) => Resources.map((resource) => resource.ResourceType),
};

function matcher(attributes) {
  if (attributes.length === 0) return () => true;
  const [{ AttributeKey, AttributeValue }] = attributes;
  if (attributes.length > 1 || !Object.hasOwn(ATTRIBUTES, AttributeKey) || !AttributeValue) {
    throw new AwsError(
      'InvalidLookupAttributesException',
      'Specify one lookup attribute, with a valid key and a value.',
    );
  }
  return (event) => ATTRIBUTES[AttributeKey](event).includes(AttributeValue);
}

function LookupEvents({ LookupAttributes = [], StartTime, EndTime, MaxResults, NextToken }, { data, options }) {
  const from = Math.round((StartTime ?? 0) * 1000);
  const to = Math.round((EndTime ?? Number.POSITIVE_INFINITY) * 1000);
  if (from > to) throw new AwsError('InvalidTimeRangeException', 'The start time must come before the end time.');
  const matches = matcher(LookupAttributes);
  const keep = ({ event, at }) => at >= from && at <= to && matches(event);
  const request = { size: MaxResults, token: NextToken, scope: [LookupAttributes, from, to], keep };
  const { items, next } = page(sortEvents(timed(data.Events), 'newest'), request, options);
  return {
    Events: items.map(({ event }) => ({ ...event, EventTime: epochSeconds(event.EventTime) })),
    NextToken: next,
  };
}

export const cloudtrail = { protocol: awsJson('1.1'), actions: { LookupEvents } };
