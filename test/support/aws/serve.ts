/** One request, from its signature to its answer or fault. */
import { randomUUID } from 'node:crypto';
import { REGION } from '../records';
import { autoscaling } from './autoscaling';
import { batch } from './batch';
import { cloudtrail } from './cloudtrail';
import { dynamodb } from './dynamodb';
import { ec2 } from './ec2';
import { eks } from './eks';
import { events } from './events';
import { AwsError, ERROR_FAULTS, faultError, HOLLOW_ANSWERS, SOCKET_FAULTS } from './faults';
import { readBody } from './http';
import { organizations } from './organizations';
import { guessProtocol } from './protocols';
import { secretsmanager } from './secretsmanager';
import { securityhub } from './securityhub';
import { sns } from './sns';
import { ssm } from './ssm';
import { callerOf, sts } from './sts';

const SERVICES = {
  autoscaling,
  batch,
  cloudtrail,
  dynamodb,
  ec2,
  eks,
  events,
  organizations,
  secretsmanager,
  securityhub,
  sns,
  ssm,
  sts,
};
const FAULTS = [...ERROR_FAULTS, ...SOCKET_FAULTS, ...Object.keys(HOLLOW_ANSWERS), 'unprocessed', 'circling'];

function signer({ authorization = '' }) {
  const [, accessKey = '', region = '', service = 'unsigned'] =
    /Credential=([^/]*)\/\d+\/([^/]*)\/([^/]+)\//.exec(authorization) ?? [];
  return { accessKey, region, service };
}

async function carryOut({ protocol, faults, actions }, call, fault, { aws, options, table }) {
  const { action, region, params } = call;
  const caller = callerOf(call, aws.account);
  if (ERROR_FAULTS.includes(fault)) throw faultError({ ...protocol.faults, ...faults }, fault, call, caller.Arn);
  if (Object.hasOwn(HOLLOW_ANSWERS, fault)) return HOLLOW_ANSWERS[fault](protocol, action);
  if (!Object.hasOwn(actions, action)) {
    throw new AwsError('InvalidAction', `The loopback AWS does not serve ${call.service}:${action}.`);
  }
  const regions = { [aws.account?.Region ?? REGION]: aws.account, ...options.regions };
  const context = { aws, options, table, fault, caller, region, regions, data: regions[region] ?? {} };
  if (fault !== 'circling') return { status: 200, ...protocol.result(action, await actions[action](params, context)) };
  const { NextToken, nextToken, ...first } = params;
  const token = { ['maxResults' in params ? 'nextToken' : 'NextToken']: (NextToken ?? nextToken) === 'a' ? 'b' : 'a' };
  return { status: 200, ...protocol.result(action, { ...(await actions[action](first, context)), ...token }) };
}

function answer(response, { status, headers, body }, fault, now) {
  const bytes = Buffer.from(body);
  // A test may set the client's clock, and the SDK would take the server's date for clock skew.
  response.sendDate = false;
  if (now !== undefined) response.setHeader('date', new Date(now).toUTCString());
  response.writeHead(status, { ...headers, 'content-length': bytes.length, 'x-amzn-requestid': randomUUID() });
  if (fault === 'stall') response.write(bytes.subarray(0, bytes.length >> 1));
  else response.end(bytes);
}

/** Rejects only for a mistake in this server or in `intercept`. */
export async function serve(request, response, state) {
  const at = performance.now();
  const body = await readBody(request);
  if (body === undefined) return;

  const { aws, options } = state;
  const signed = signer(request.headers);
  const service = options.services?.[signed.service] ??
    SERVICES[signed.service] ?? { protocol: guessProtocol(request), actions: {} };
  const { action, params } = service.protocol.read(request, body);
  const call = { ...signed, action, params, userAgent: request.headers['user-agent'], at };
  aws.calls.push(options.keepParams === false ? { ...call, params: undefined } : call);

  const fault = (await aws.intercept?.(call)) || undefined;
  if (typeof fault === 'string' && !FAULTS.includes(fault)) throw new Error(`No such fault: ${fault}`);
  if (fault === 'hang' || state.closed) return;
  if (fault === 'drop') return void request.socket.destroy();

  const reply = await carryOut(service, call, fault, state).catch((error) => {
    if (!(error instanceof AwsError)) throw error;
    return { status: error.status, ...service.protocol.error(error) };
  });
  if (fault === 'drop-after') request.socket.destroy();
  else answer(response, reply, fault, aws.now);
}
