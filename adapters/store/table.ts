import { setTimeout as sleep } from 'node:timers/promises';
import type { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import {
  BatchWriteCommand,
  type BatchWriteCommandInput,
  DynamoDBDocumentClient,
  paginateQuery,
  type QueryCommandInput,
} from '@aws-sdk/lib-dynamodb';
import { chunk } from 'es-toolkit';
import pLimit from 'p-limit';
import type { Target } from '../../core/model/finding';
import { SECOND } from '../../core/util/time';

export interface Key {
  pk: string;
  sk: string;
}
export type Item = Key & Record<string, unknown>;
type Requests = NonNullable<BatchWriteCommandInput['RequestItems']>[string];

export const partitionKey = (kind: 'FINDING' | 'MEMORY' | 'STATE', { account, region }: Target): string =>
  `${kind}#${account}#${region}`;

/** The `expiresAt` of an item that DynamoDB is to delete this long after a time. */
export const expiresAfter = (time: string, span: number): number => Math.ceil((Date.parse(time) + span) / SECOND);

const BATCH_SIZE = 25;
const BATCH_ATTEMPTS = 8;

/** The one DynamoDB table, which holds findings, mutes, what was read, and each target's lease. */
export class Table {
  readonly client: DynamoDBDocumentClient;

  constructor(
    client: DynamoDBClient,
    readonly name: string,
  ) {
    this.client = DynamoDBDocumentClient.from(client, { marshallOptions: { removeUndefinedValues: true } });
  }

  /** Reads every page, or only the first `mostPages`. */
  async query(input: Omit<QueryCommandInput, 'TableName'>, mostPages = Number.POSITIVE_INFINITY): Promise<Item[]> {
    const pages: Item[][] = [];
    const starts = new Set<string>();
    const answers = paginateQuery({ client: this.client }, { TableName: this.name, ...input });
    for await (const { Items = [], LastEvaluatedKey } of answers) {
      const next = JSON.stringify(LastEvaluatedKey);
      if (starts.has(next)) throw new Error('dynamodb:Query gave the same page twice.');
      starts.add(next);
      pages.push(Items as Item[]);
      if (pages.length >= mostPages) break;
    }
    return pages.flat();
  }

  /** A consistent read, since a run must see which alerts the one before it sent. */
  partition(pk: string, { mostPages, keysOnly }: { mostPages?: number; keysOnly?: true } = {}): Promise<Item[]> {
    const input = {
      KeyConditionExpression: 'pk = :pk',
      ExpressionAttributeValues: { ':pk': pk },
      ConsistentRead: true,
    };
    return this.query({ ...input, ProjectionExpression: keysOnly && 'pk, sk' }, mostPages);
  }

  /** Every batch has ended when this does, so that none is still writing once the lease is given up. */
  async write(items: Key[], deletions: Key[] = []): Promise<void> {
    const requests = [
      ...items.map((Item) => ({ PutRequest: { Item } })),
      ...deletions.map((Key) => ({ DeleteRequest: { Key } })),
    ];
    const limit = pLimit(4);
    const results = await Promise.allSettled(
      chunk<Requests[number]>(requests, BATCH_SIZE).map((batch) => limit(() => this.writeBatch(batch))),
    );
    for (const result of results) if (result.status === 'rejected') throw result.reason;
  }

  private async writeBatch(batch: Requests, attempt = 1): Promise<void> {
    const { UnprocessedItems } = await this.client.send(
      new BatchWriteCommand({ RequestItems: { [this.name]: batch } }),
    );
    if (!UnprocessedItems)
      throw new Error('The answer to dynamodb:BatchWriteItem is empty, so it did not come from DynamoDB.');
    const left = UnprocessedItems[this.name];
    if (!left?.length) return;
    if (attempt === BATCH_ATTEMPTS)
      throw new Error(`DynamoDB left ${left.length} items unwritten after ${attempt} attempts.`);
    await sleep(20 * 2 ** attempt);
    await this.writeBatch(left, attempt + 1);
  }
}
