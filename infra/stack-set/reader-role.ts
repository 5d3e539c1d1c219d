import { CfnOutput, type CfnResource, type Stack, Validations } from 'aws-cdk-lib';
import type { ITable } from 'aws-cdk-lib/aws-dynamodb';
import { AccountPrincipal, PolicyDocument, Role } from 'aws-cdk-lib/aws-iam';
import { findDeployments } from '../discovery';
import { queryTable } from '../table';
import type { Parameters } from './parameters';

/** One role reads the account's findings in every region, so it cannot take any one stack's reader policy. */
export function addReaderRole(stack: Stack, parameters: Parameters, table: ITable): Role {
  // CloudFormation names a table STACK-LOGICALID-RANDOM, and only this template has that logical id.
  const resourceName = `*-${stack.getLogicalId(table.node.defaultChild as CfnResource)}-*`;
  const tables = stack.formatArn({ service: 'dynamodb', region: '*', resource: 'table', resourceName });
  const role = new Role(stack, 'ReaderRole', {
    roleName: parameters.ReaderRoleName,
    description: 'Reads the findings of ltaudit in every region',
    assumedBy: new AccountPrincipal(parameters.ReaderAccount),
    inlinePolicies: {
      ReadFindings: new PolicyDocument({ statements: [queryTable(tables), findDeployments(stack, '*')] }),
    },
  });
  Validations.of(role).acknowledge({
    id: 'AwsSolutions-IAM5',
    reason: "The other regions' tables and parameters are made by other stacks, so they are matched by name.",
  });
  new CfnOutput(role, 'LtauditReaderRoleArn', { value: role.roleArn });
  return role;
}
