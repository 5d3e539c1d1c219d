/** Finds ltaudit's deployment in an account and region, through the SSM parameter that its stack writes. */
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { GetParameterCommand, type Parameter, paginateGetParametersByPath, SSMClient } from '@aws-sdk/client-ssm';
import * as z from 'zod';
import { UserError } from '../../core/util/errors';
import { collect, errorName } from '../aws/client';
import { ReadError, using } from '../aws/explain';
import type { Login } from '../aws/login';
import { parseJson } from '../files/json-text';
import { DEPLOYMENT_PARAMETER } from './names';
import { Table } from './table';

const parameterSchema = z.object({
  format: z.literal(1),
  table: z.string().min(1),
  topic: z.string().min(1),
  stack: z.string(),
  regions: z.array(z.string()),
  eventBus: z.string().optional(),
  amazonQ: z.stringbool().optional(),
});
export type Deployment = z.output<typeof parameterSchema>;

function parseParameter({ Name, Value = '' }: Parameter): Deployment {
  const { data } = parameterSchema.safeParse(parseJson(Value));
  if (!data) throw new UserError(`The SSM parameter ${Name} was edited, or needs a newer ltaudit.`);
  return data;
}

/** The deployment whose parameter has the fixed name or, failing that, those whose parameters are beneath that name. */
async function readParameters(ssm: SSMClient, stack: string | undefined): Promise<Deployment[]> {
  const isWanted = (deployment: Deployment) => !stack || deployment.stack === stack;
  const answer = await ssm.send(new GetParameterCommand({ Name: DEPLOYMENT_PARAMETER })).catch((error: unknown) => {
    if (errorName(error) !== 'ParameterNotFound') throw error;
  });
  const fixed = answer?.Parameter && parseParameter(answer.Parameter);
  if (fixed && isWanted(fixed)) return [fixed];
  const pages = paginateGetParametersByPath({ client: ssm }, { Path: DEPLOYMENT_PARAMETER, Recursive: true });
  const beneath = await collect(pages, (page) => page.Parameters?.map(parseParameter));
  return beneath.filter(isWanted);
}

/** `needed` is what the caller wants from it, which the user can also give with an option of that name. */
export async function findDeployment(
  needed: 'table' | 'topic',
  stack: string | undefined,
  { account, region, connection }: Login,
): Promise<Deployment> {
  const found = await using(SSMClient, connection, 'ssm:GetParameter', (ssm) => readParameters(ssm, stack));
  if (found.length > 1) {
    const each = found.map((deployment) => `${deployment[needed]} in stack ${deployment.stack}`).join(', ');
    throw new UserError(`There are several deployments in ${account} ${region}: ${each}. Pass --stack or --${needed}.`);
  }
  if (found[0]) return found[0];
  throw new ReadError(
    `There is no deployment of ltaudit${stack ? ` in stack ${stack}` : ''} in ${account} ${region}. Deploy it, or say where it is with --region, --stack or --${needed}.`,
    'not-deployed',
  );
}

export interface TableOptions {
  stack?: string;
  table?: string;
}

/** The table that the options name, or else the deployment's. Only a deployment says which regions it audits. */
export async function findTable({ stack, table }: TableOptions, login: Login) {
  const { table: name, regions } = table ? { table } : await findDeployment('table', stack, login);
  /** Runs `work` on the table with a new client, and explains any failure. */
  const withTable = <T>(action: string, work: (table: Table) => Promise<T>): Promise<T> =>
    using(DynamoDBClient, login.connection, action, (client) =>
      work(new Table(client, name)).catch((error: unknown) => {
        if (errorName(error) !== 'ResourceNotFoundException') throw error;
        throw new ReadError(`There is no table ${name} in ${login.account} ${login.region}.`, 'not-deployed');
      }),
    );
  return { regions, withTable };
}
