import { randomUUID } from 'node:crypto';
import { AwsError } from './faults';
import { awsQuery } from './protocols';

const MAX_BYTES = 262_144;

const invalid = (what: string) => new AwsError('InvalidParameter', `Invalid parameter: ${what}`);

function perProtocol(message: string) {
  let messages;
  try {
    messages = JSON.parse(message);
  } catch {
    throw invalid('Message Structure - JSON message body failed to parse');
  }
  if (typeof messages?.default !== 'string') throw invalid('Message Structure - No default entry in JSON message body');
  return messages;
}

function Publish({ TopicArn: topicArn, Subject: subject, Message: message, MessageStructure }, { aws }) {
  if (!topicArn) throw invalid('TopicArn or TargetArn Reason: no value for required parameter');
  if (subject !== undefined && !/^[^\p{Cc}\u2028\u2029]{1,99}$/u.test(subject)) throw invalid('Subject');
  if (!message) throw invalid('Empty message');
  if (Buffer.byteLength(message) > MAX_BYTES) throw invalid('Message too long');
  const messages = MessageStructure === 'json' ? perProtocol(message) : undefined;
  aws.published.push({ topicArn, subject, message, messages });
  return { MessageId: randomUUID() };
}

const ListSubscriptionsByTopic = ({ TopicArn }, { aws, caller }) => ({
  Subscriptions: aws.subscriptions.map((subscription) => ({ TopicArn, Owner: caller.Account, ...subscription })),
});

export const sns = {
  protocol: awsQuery,
  faults: { denied: ['AuthorizationError', 403], error: ['InternalError', 500] },
  actions: { Publish, ListSubscriptionsByTopic },
};
