/** The policies for people and their tools. The stack attaches them to nobody. */
import { Validations } from 'aws-cdk-lib';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import { ManagedPolicy, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { Construct } from 'constructs';
import { MUTE_ATTRIBUTES, MUTE_PARTITION } from '../adapters/store/names';
import { findDeployments } from './discovery';
import { useKeyThrough } from './key';
import { queryTable } from './table';

function addReadingPolicy(scope: Construct, id: string, description: string, table: ITable): ManagedPolicy {
  const policy = new ManagedPolicy(scope, id, {
    description,
    statements: [
      queryTable(table.tableArn),
      findDeployments(scope),
      ...useKeyThrough(scope, 'dynamodb', table.encryptionKey),
    ],
  });
  Validations.of(policy).acknowledge({
    id: 'AwsSolutions-IAM5',
    reason: "The CLI finds a deployment by listing the parameters beneath ltaudit's own path.",
  });
  return policy;
}

// A new description would replace the policy, and so fail the upgrade wherever it is attached.
export const addReaderPolicy = (scope: Construct, table: ITable): ManagedPolicy =>
  addReadingPolicy(scope, 'ReaderPolicy', 'Reads the findings of ltaudit', table);

export function addMutePolicy(scope: Construct, table: ITable): ManagedPolicy {
  const policy = addReadingPolicy(scope, 'MutePolicy', 'Reads and mutes the findings of ltaudit', table);
  policy.addStatements(
    new PolicyStatement({
      actions: ['dynamodb:PutItem', 'dynamodb:DeleteItem'],
      resources: [table.tableArn],
      conditions: {
        'ForAllValues:StringEquals': {
          'dynamodb:LeadingKeys': [MUTE_PARTITION],
          'dynamodb:Attributes': MUTE_ATTRIBUTES,
        },
        // ForAllValues alone is also true of a request that has no such key.
        Null: { 'dynamodb:LeadingKeys': 'false' },
      },
    }),
  );
  return policy;
}
