import { RemovalPolicy, Stack } from 'aws-cdk-lib';
import { AttributeType, BillingMode, type ITable, ProjectionType, Table } from 'aws-cdk-lib/aws-dynamodb';
import { ManagedPolicy, PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { Construct } from 'constructs';
import type { Deployment } from './deployment';
import { useKeyThrough } from './key';

const STATUS_INDEX = 'by-status';
const textKey = (name: string) => ({ name, type: AttributeType.STRING });

export function addTable(scope: Construct, { settings, key }: Deployment): Table {
  const table = new Table(scope, 'Table', {
    partitionKey: textKey('pk'),
    sortKey: textKey('sk'),
    billingMode: BillingMode.PAY_PER_REQUEST,
    timeToLiveAttribute: 'expiresAt',
    pointInTimeRecoverySpecification: { pointInTimeRecoveryEnabled: true },
    encryptionKey: key,
    removalPolicy: settings.keepTable ? RemovalPolicy.RETAIN : RemovalPolicy.DESTROY,
  });
  table.addGlobalSecondaryIndex({
    indexName: STATUS_INDEX,
    partitionKey: textKey('status'),
    sortKey: textKey('rank'),
    projectionType: ProjectionType.ALL,
  });
  return table;
}

export function addReaderPolicy(scope: Construct, table: ITable): ManagedPolicy {
  return new ManagedPolicy(scope, 'ReaderPolicy', {
    description: 'Reads the findings of ltaudit',
    statements: [
      new PolicyStatement({
        actions: ['dynamodb:Query'],
        resources: [table.tableArn, `${table.tableArn}/index/${STATUS_INDEX}`],
      }),
      new PolicyStatement({ actions: ['cloudformation:DescribeStacks'], resources: [Stack.of(scope).stackId] }),
      ...useKeyThrough(scope, 'dynamodb', table.encryptionKey),
    ],
  });
}
