import { PublishCommand, type SNSClient } from '@aws-sdk/client-sns';
import { join } from 'shlex';
import type { Target } from '../../core/model/finding';
import type { Gap } from '../../core/model/report';
import { iso, MINUTE } from '../../core/util/time';
import { amazonQNotification } from '../../output/alerts/amazon-q';
import { countNews, type Digest, groupNews } from '../../output/alerts/digest';
import { mailText } from '../../output/alerts/mail';
import type { News } from '../../output/alerts/news';
import { subjectLine } from '../../output/alerts/wording';
import { DEFAULT_STACK } from '../store/names';
import { neverRetryUnanswered } from './send-once';

export interface Topic {
  sns: SNSClient;
  arn: string;
  /** The stack that it belongs to, for the commands that a message offers. */
  stack: string;
  /** Whether HTTPS subscribers get Amazon Q's format. SNS can vary a message only by protocol, and Amazon Q uses HTTPS. */
  amazonQ?: boolean;
}

interface Contents {
  target: Target;
  now: number;
  news: News[];
  gaps: Gap[];
  test?: true;
}

/** SNS allows 262,144 bytes. */
const MOST_BYTES = 250_000;
const MOST_FINDINGS = 100;

const homeRegion = (arn: string): string => arn.split(':')[3] ?? '';

/** The CLI options that find the deployment to which this topic belongs. */
export const homeOptions = ({ arn, stack }: Pick<Topic, 'arn' | 'stack'>): string[] => [
  ...['--region', homeRegion(arn)],
  ...(stack === DEFAULT_STACK ? [] : ['--stack', stack]),
];

const listCommand = (topic: Topic, { region }: Target, news: News[]): string =>
  join([
    ...['ltaudit', 'findings', ...homeOptions(topic)],
    ...(homeRegion(topic.arn) === region ? [] : ['--in-region', region]),
    ...(news.some(({ change }) => change === 'over') ? ['--status', 'all'] : []),
  ]);

/** Text for mail, and by default JSON for every other subscriber. It holds as many findings as fit into one SNS message. */
function compose(topic: Topic, { target, now, news, gaps, test }: Contents) {
  const ordered = groupNews(news).flatMap(({ findings }) => findings);
  for (let most = MOST_FINDINGS; ; most = Math.floor(most / 2)) {
    const digest: Digest = {
      schemaVersion: 1,
      type: 'ltaudit.digest',
      ...target,
      sentAt: iso(now),
      test,
      counts: countNews(news),
      news: ordered.slice(0, most),
      gaps: gaps.map(({ resources, ...gap }) => gap),
      listCommand: listCommand(topic, target, news),
    };
    const https = topic.amazonQ ? JSON.stringify(amazonQNotification(digest)) : undefined;
    const Message = JSON.stringify({ default: JSON.stringify(digest), email: mailText(digest), https });
    if (Buffer.byteLength(Message) <= MOST_BYTES || most === 0) return { Subject: subjectLine(digest), Message };
  }
}

/** Publishes one alert. The timeout is long because giving up on a slow answer may send the alert twice. */
export async function publish(topic: Topic, contents: Contents, timeout = MINUTE): Promise<void> {
  const command = new PublishCommand({ TopicArn: topic.arn, MessageStructure: 'json', ...compose(topic, contents) });
  neverRetryUnanswered(command.middlewareStack, 'SNS');
  await topic.sns.send(command, { requestTimeout: timeout });
}
