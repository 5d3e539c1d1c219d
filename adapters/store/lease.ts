import { randomUUID } from 'node:crypto';
import { DeleteCommand, PutCommand } from '@aws-sdk/lib-dynamodb';
import type { Target } from '../../core/model/finding';
import { errorName } from '../aws/client';
import { ITEM_FORMAT } from './items';
import { partitionKey, type Table } from './table';

export interface Term {
  now: number;
  until: number;
}

/**
 * Runs `work` unless another run holds the target's lease. `until` is when Lambda ends this run at the latest, so the
 * lease of a run that dies expires by itself, and never while its holder can still write.
 */
export async function withLease<T>(
  table: Table,
  target: Target,
  term: Term,
  work: () => Promise<T>,
): Promise<T | undefined> {
  const key = { pk: partitionKey('STATE', target), sk: 'lease' };
  const holder = randomUUID();
  try {
    await table.client.send(
      new PutCommand({
        TableName: table.name,
        Item: { ...key, format: ITEM_FORMAT, holder, heldUntil: term.until },
        // `holder = :holder` lets the SDK's retry succeed when its first attempt went through.
        ConditionExpression: 'attribute_not_exists(pk) OR heldUntil <= :now OR holder = :holder',
        ExpressionAttributeValues: { ':now': term.now, ':holder': holder },
      }),
    );
  } catch (error) {
    if (errorName(error) === 'ConditionalCheckFailedException') return undefined;
    throw error;
  }
  try {
    return await work();
  } finally {
    const release = { ConditionExpression: 'holder = :holder', ExpressionAttributeValues: { ':holder': holder } };
    // A lease that cannot be given back expires.
    await table.client.send(new DeleteCommand({ TableName: table.name, Key: key, ...release })).catch(() => undefined);
  }
}
