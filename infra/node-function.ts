import { type CfnResource, RemovalPolicy, Validations } from 'aws-cdk-lib';
import { PolicyStatement, Role, ServicePrincipal } from 'aws-cdk-lib/aws-iam';
import { Architecture, type FunctionProps, Function as LambdaFunction, Runtime } from 'aws-cdk-lib/aws-lambda';
import { LogGroup, type RetentionDays } from 'aws-cdk-lib/aws-logs';
import { Construct } from 'constructs';

interface NodeFunctionProps extends Omit<FunctionProps, 'runtime' | 'handler' | 'logRetention'> {
  readonly keepLogs: RetentionDays;
  /** Why the role's policy has wildcards, for people who run cdk-nag. Leave out when it has none. */
  readonly wildcardReason?: string;
}

/** A function with a role of its own, since the CDK's default role may write to every log group. */
export function addNodeFunction(parent: Construct, id: string, props: NodeFunctionProps): LambdaFunction {
  const { keepLogs, wildcardReason, ...functionProps } = props;
  const scope = new Construct(parent, id);
  const logGroup = new LogGroup(scope, 'Logs', { retention: keepLogs, removalPolicy: RemovalPolicy.DESTROY });
  const role = new Role(scope, 'Role', { assumedBy: new ServicePrincipal('lambda.amazonaws.com') });
  role.addToPolicy(
    new PolicyStatement({ actions: ['logs:CreateLogStream', 'logs:PutLogEvents'], resources: [logGroup.logGroupArn] }),
  );
  if (wildcardReason) Validations.of(role).acknowledge({ id: 'AwsSolutions-IAM5', reason: wildcardReason });

  const lambda = new LambdaFunction(scope, 'Function', {
    runtime: Runtime.NODEJS_24_X,
    architecture: Architecture.ARM_64,
    handler: 'index.handler',
    role,
    logGroup,
    ...functionProps,
  });
  Validations.of(lambda).acknowledge({
    id: 'AwsSolutions-L1',
    reason: 'The bundle is tested on Node.js 24, which Lambda supports until April 2028.',
  });
  // The CDK makes a function depend on its role and the role's policy; cfn-lint calls the first redundant.
  (lambda.node.defaultChild as CfnResource).addMetadata('cfn-lint', { config: { ignore_checks: ['W3005'] } });
  return lambda;
}
