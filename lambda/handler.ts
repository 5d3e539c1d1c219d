import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Logger } from '@aws-lambda-powertools/logger';
import { Metrics, MetricUnit } from '@aws-lambda-powertools/metrics';
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { SNSClient } from '@aws-sdk/client-sns';
import type { Context } from 'aws-lambda';
import { connectEventBus } from '../adapters/alerts/event-bus';
import { connect } from '../adapters/aws/client';
import { CONFIG_FILE, loadSettings, parseSettings } from '../adapters/config/file';
import { DEFAULT_STACK } from '../adapters/store/names';
import { Table } from '../adapters/store/table';
import type { Target } from '../core/model/finding';
import { SECOND } from '../core/util/time';
import { required, withOverrides } from './environment';
import { runOnce } from './run';

const logger = new Logger();
const metrics = new Metrics({ namespace: 'ltaudit' });

const shipped = join(__dirname, CONFIG_FILE);
const settings = withOverrides(existsSync(shipped) ? loadSettings(shipped) : parseSettings({}));

/** Saving and alerting come at the end of a run, and must leave time for a retry. */
const timeout = 5 * SECOND;

function run(target: Target, time: number) {
  const dynamodb = connect(DynamoDBClient, { timeout });
  const table = new Table(dynamodb, required('LTAUDIT_TABLE'));
  const stack = process.env.LTAUDIT_STACK ?? DEFAULT_STACK;
  const topic = {
    sns: connect(SNSClient, { timeout }),
    arn: required('LTAUDIT_TOPIC_ARN'),
    stack,
    amazonQ: settings.amazonQ,
  };
  const securityHub = settings.securityHub ? { timeout } : undefined;
  const eventBus = settings.eventBus ? connectEventBus(settings.eventBus, { timeout }) : undefined;
  return runOnce({ target, settings, table, topic, securityHub, eventBus, clock: Date.now, time }).finally(() => {
    for (const client of [dynamodb, topic.sns, eventBus?.client]) client?.destroy();
  });
}

/** Audits the region that the schedule names, by default the function's own. */
export async function handler(event: { region?: string } | null, context: Context): Promise<void> {
  const [, , , home = '', account = ''] = context.invokedFunctionArn.split(':');
  const target = { account, region: event?.region ?? home };
  logger.addContext(context);
  logger.appendKeys(target);
  try {
    const outcome = await run(target, context.getRemainingTimeInMillis());
    if (!outcome) return logger.info('Another run holds the lease');
    const { gaps, ...counts } = outcome;
    for (const { message, reason, action } of gaps) logger.warn('Gap', { gap: message, reason, action });
    logger.info('Scan finished', { ...counts, complete: gaps.length === 0 });
    metrics.addMetric('ScansFinished', MetricUnit.Count, 1).publishStoredMetrics();
  } catch (error) {
    logger.error('Scan failed', { error });
    throw error;
  }
}
