import { Annotations, Stack } from 'aws-cdk-lib';
import { PolicyStatement, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import type { IKey } from 'aws-cdk-lib/aws-kms';
import type { Construct } from 'constructs';

const READ = ['kms:Decrypt'];
const SEND = ['kms:Decrypt', 'kms:GenerateDataKey*'];
/** DynamoDB encrypts under a table key that it made when the table was created, so writers only decrypt. */
const CALLER_NEEDS = { dynamodb: READ, secretsmanager: READ, sns: SEND, sqs: SEND };

/** What a role needs when a service uses a customer key on its behalf. Nothing, without a key. */
export function useKeyThrough(scope: Construct, service: keyof typeof CALLER_NEEDS, key?: IKey): PolicyStatement[] {
  if (!key) return [];
  // This condition's values end in amazonaws.com in every partition.
  const conditions = { StringEquals: { 'kms:ViaService': `${service}.${Stack.of(scope).region}.amazonaws.com` } };
  return [new PolicyStatement({ actions: CALLER_NEEDS[service], resources: [key.keyArn], conditions })];
}

/** Lets a service send to an encrypted topic or queue, which only the key's own policy can allow. */
export function letServiceUseKey(scope: Construct, service: 'cloudwatch' | 'sns', key: IKey, account: string): void {
  const principal = `${service}.amazonaws.com`;
  const { statementAdded } = key.addToResourcePolicy(
    new PolicyStatement({
      principals: [new ServicePrincipal(principal)],
      actions: SEND,
      resources: ['*'],
      // Naming the sender's ARN instead would make the key and the sender depend on each other.
      conditions: { StringEquals: { 'aws:SourceAccount': account } },
    }),
  );
  if (statementAdded) return;
  Annotations.of(scope).addWarningV2(
    `ltaudit:keyPolicy-${service}`,
    `The key's policy must allow ${principal} ${SEND.join(' and ')}, or what it sends is lost. ` +
      'See docs/deploying.md#a-customer-key.',
  );
}
