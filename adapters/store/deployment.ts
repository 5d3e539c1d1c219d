/** Finds ltaudit's deployment in an account and region: by its SSM parameter, else by its stack's outputs. */
import { CloudFormationClient, DescribeStacksCommand } from '@aws-sdk/client-cloudformation';
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { GetParameterCommand, type Parameter, paginateGetParametersByPath, SSMClient } from '@aws-sdk/client-ssm';
import * as z from 'zod';
import { errorMessage, UserError } from '../../core/util/errors';
import { errorName } from '../aws/client';
import { notFromAws, ReadError, using } from '../aws/explain';
import type { Login } from '../aws/login';
import { DEFAULT_STACK, DEPLOYMENT_PARAMETER } from './names';
import { Table } from './table';

const parameterSchema = z.object({
  format: z.literal(1),
  table: z.string().min(1),
  topic: z.string().min(1),
  stack: z.string(),
  regions: z.array(z.string()),
  eventBus: z.string().optional(),
});
type Described = z.output<typeof parameterSchema>;

/** A stack's outputs give only the part that was asked for. */
type Part = 'table' | 'topic';
export type Deployment<Wanted extends Part> = Record<Wanted | 'stack', string> & Partial<Described>;

const OUTPUTS = { table: 'LtauditTableName', topic: 'LtauditTopicArn' };

function describedBy({ Name, Value = '' }: Parameter): Described {
  try {
    return parameterSchema.parse(JSON.parse(Value));
  } catch {
    throw new UserError(`The parameter ${Name} was edited, or needs a newer ltaudit.`);
  }
}

/** The deployment that has the fixed name or, failing that, those beneath it. */
async function readParameters(ssm: SSMClient, stack: string | undefined): Promise<Described[]> {
  const isWanted = (described: Described) => described.stack === (stack ?? described.stack);
  const answer = await ssm.send(new GetParameterCommand({ Name: DEPLOYMENT_PARAMETER })).catch((error: unknown) => {
    if (errorName(error) !== 'ParameterNotFound') throw error;
  });
  const fixed = answer?.Parameter && describedBy(answer.Parameter);
  if (fixed && isWanted(fixed)) return [fixed];
  const beneath: Described[] = [];
  const pages = paginateGetParametersByPath({ client: ssm }, { Path: DEPLOYMENT_PARAMETER, Recursive: true });
  for await (const { Parameters = [] } of pages) beneath.push(...Parameters.map(describedBy));
  return beneath.filter(isWanted);
}

/** Undefined when there is no such stack. In people's own stacks the construct's path is added to the output's key. */
async function readOutput(part: Part, stack: string, { connection }: Login): Promise<string | undefined> {
  const action = 'cloudformation:DescribeStacks';
  const answer = await using(CloudFormationClient, connection, action, (client) =>
    client.send(new DescribeStacksCommand({ StackName: stack })).catch((error: unknown) => {
      if (errorName(error) !== 'ValidationError') throw error;
    }),
  );
  if (!answer) return undefined;
  if (!answer.Stacks?.[0]) throw notFromAws(action);
  const values = (answer.Stacks[0].Outputs ?? []).flatMap(
    ({ OutputKey, OutputValue }) => (OutputKey?.includes(OUTPUTS[part]) && OutputValue) || [],
  );
  if (values.length === 1) return values[0];
  const has = values.length > 0 ? `several ltaudit ${part}s: ${values.join(', ')}` : `no ltaudit ${part}`;
  throw new UserError(`The stack ${stack} has ${has}. Pass --${part}.`);
}

export async function findDeployment<Wanted extends Part>(
  part: Wanted,
  named: string | undefined,
  login: Login,
): Promise<Deployment<Wanted>> {
  const where = `${login.account} ${login.region}`;
  const [described, ssmFailure] = await using(SSMClient, login.connection, 'ssm:GetParameter', (ssm) =>
    readParameters(ssm, named),
  ).then(
    (found) => [found, undefined] as const,
    (error: UserError) => [[], error] as const,
  );
  if (described.length > 1) {
    const each = described.map((found) => `${found[part]} in stack ${found.stack}`).join(', ');
    throw new UserError(`There are several deployments in ${where}: ${each}. Pass --stack or --${part}.`);
  }
  if (described[0]) return described[0];

  // A stack from before there was a parameter, or a caller who may not read it.
  const stack = named ?? DEFAULT_STACK;
  const notDeployed = `There is no ${named ? `stack ${named}` : 'deployment of ltaudit'} in ${where}.`;
  const value = await readOutput(part, stack, login).catch((error: unknown) => {
    if (ssmFailure || named || !(error instanceof ReadError && error.reason === 'denied')) throw error;
    const unseen = 'An older one, which has no SSM parameter, cannot be found without cloudformation:DescribeStacks.';
    throw new ReadError(`${notDeployed} ${unseen}`, 'not-deployed');
  });
  if (value) return { stack, [part]: value } as Deployment<Wanted>;
  if (ssmFailure && !named) {
    const reason = ssmFailure instanceof ReadError ? ssmFailure.reason : 'failed';
    throw new ReadError(
      `There is no stack ${stack} in ${where}, and no other could be found: ${errorMessage(ssmFailure)}`,
      reason,
    );
  }
  throw new ReadError(
    `${notDeployed} Deploy it, or say where it is with --region, --stack or --${part}.`,
    'not-deployed',
  );
}

export interface TableOptions {
  stack?: string;
  table?: string;
}

export const findTable = async (
  { stack, table }: TableOptions,
  login: Login,
): Promise<Pick<Deployment<'table'>, 'table' | 'regions'>> =>
  table ? { table } : findDeployment('table', stack, login);

/** Works on the table with a client of its own, and turns a failure into a message. */
export const usingTable = <T>(
  name: string,
  login: Login,
  action: string,
  work: (table: Table) => Promise<T>,
): Promise<T> =>
  using(DynamoDBClient, login.connection, action, (client) =>
    work(new Table(client, name)).catch((error: unknown) => {
      if (errorName(error) !== 'ResourceNotFoundException') throw error;
      throw new ReadError(`There is no table ${name} in ${login.account} ${login.region}.`, 'not-deployed');
    }),
  );
