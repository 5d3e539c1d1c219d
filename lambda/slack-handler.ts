import { Logger } from '@aws-lambda-powertools/logger';
import { GetSecretValueCommand, SecretsManagerClient } from '@aws-sdk/client-secrets-manager';
import type { Context, SNSEvent } from 'aws-lambda';
import { addressIn, post } from '../adapters/alerts/slack-webhook';
import { connect } from '../adapters/aws/client';
import { errorMessage } from '../core/util/errors';
import { render } from '../output/alerts/slack';
import { required } from './environment';

const logger = new Logger();
const secrets = connect(SecretsManagerClient, {});

/** Posts the topic's digests and alarms to Slack. The secret is read each time, so that a new address works at once. */
export async function handler({ Records }: SNSEvent, context: Context): Promise<void> {
  logger.addContext(context);
  for (const { Sns } of Records) {
    const rendered = render(Sns.Message);
    if (!rendered) continue;
    try {
      const { SecretString } = await secrets.send(
        new GetSecretValueCommand({ SecretId: required('LTAUDIT_SLACK_SECRET') }),
      );
      await post(addressIn(SecretString), rendered.message, () => context.getRemainingTimeInMillis());
      logger.info('Posted to Slack', { messageId: Sns.MessageId });
    } catch (error) {
      logger.error('Could not post to Slack', { messageId: Sns.MessageId, reason: errorMessage(error) });
      if (!rendered.isAboutDeadLetters) throw error;
    }
  }
}
