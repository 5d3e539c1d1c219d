import { RemovalPolicy } from 'aws-cdk-lib';
import { AttributeType, BillingMode, ProjectionType, Table } from 'aws-cdk-lib/aws-dynamodb';
import { PolicyStatement } from 'aws-cdk-lib/aws-iam';
import type { Construct } from 'constructs';
import { STATUS_INDEX } from '../adapters/store/names';
import type { Deployment } from './deployment';

const textKey = (name: string) => ({ name, type: AttributeType.STRING });

export const queryTable = (tableArn: string): PolicyStatement =>
  new PolicyStatement({ actions: ['dynamodb:Query'], resources: [tableArn, `${tableArn}/index/${STATUS_INDEX}`] });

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
