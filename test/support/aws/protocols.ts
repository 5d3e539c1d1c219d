/** The four wire protocols. Each reads a request into `{ action, params }` and writes results and errors. */
import { randomUUID } from 'node:crypto';
import { type Layout, QUERY_LAYOUT, toXml } from './xml';

const XML = { 'content-type': 'text/xml;charset=UTF-8' };
const NUMBERS = /^(MaxResults|MaxRecords|DurationSeconds)$/i;
const FLAGS = /^(Include[A-Z]\w+|DryRun|ResolveAlias|AllRegions)$/;

const typed = (name: string, text: string) =>
  NUMBERS.test(name) ? Number(text) : FLAGS.test(name) ? text === 'true' : text;

/** Turns `Names.member.1=a` and `Name.1=a` back into lists. `listName` gives a list its name in the SDK. */
function readForm(body: string, listName = (name: string) => name) {
  const form = Object.create(null);
  for (const [key, text] of new URLSearchParams(body)) {
    const steps = key.replace(/\.(member|entry)(?=\.\d)/g, '').split('.');
    const path = steps.map((step, index) => {
      if (/^\d+$/.test(step)) return Number(step) - 1;
      return /^\d+$/.test(steps[index + 1] ?? '') ? listName(step) : step;
    });
    let parent = form;
    for (const [index, step] of path.slice(0, -1).entries()) {
      parent[step] ??= typeof path[index + 1] === 'number' ? [] : {};
      parent = parent[step];
    }
    parent[path.at(-1)] = typed(key, text);
  }
  const { Action, Version: _, ...params } = form;
  return { action: Action, params };
}

const document = (root: string, content, layout = QUERY_LAYOUT) =>
  `<?xml version="1.0" encoding="UTF-8"?>\n<${root}>${toXml(content, layout)}</${root}>`;

export const ec2Query = (layouts: Record<string, Layout>) => ({
  read: (_, body) => readForm(body, (name) => (name === 'LaunchTemplateVersion' ? 'Versions' : `${name}s`)),
  result: (action, result) => ({
    headers: XML,
    body: document(`${action}Response`, { RequestId: randomUUID(), ...result }, layouts[action]),
  }),
  error: ({ code, message }) => ({
    headers: XML,
    body: document('Response', { Errors: { Error: { Code: code, Message: message } }, RequestID: randomUUID() }),
  }),
  faults: {
    throttle: ['RequestLimitExceeded', 503, 'Request limit exceeded.'],
    denied: ['UnauthorizedOperation', 403],
    error: ['InternalError', 500],
    expired: ['RequestExpired', 400, 'Request has expired.'],
  },
});

export const awsQuery = {
  read: (_, body) => readForm(body),
  result: (action, result) => ({
    headers: XML,
    body: document(`${action}Response`, { [`${action}Result`]: result, ResponseMetadata: { RequestId: randomUUID() } }),
  }),
  error: ({ code, message, status }) => ({
    headers: XML,
    body: document('ErrorResponse', {
      Error: { Type: status < 500 ? 'Sender' : 'Receiver', Code: code, Message: message },
      RequestId: randomUUID(),
    }),
  }),
  faults: {
    throttle: ['Throttling', 400],
    denied: ['AccessDenied', 403],
    error: ['InternalFailure', 500],
    expired: ['ExpiredToken', 403],
  },
};

export function awsJson(version: '1.0' | '1.1') {
  const headers = { 'content-type': `application/x-amz-json-${version}` };
  return {
    read: (request, body) => ({
      action: request.headers['x-amz-target']?.split('.').at(-1),
      params: JSON.parse(body || '{}'),
    }),
    result: (_, result) => ({ headers, body: JSON.stringify(result) }),
    error: ({ code, message }) => ({ headers, body: JSON.stringify({ __type: code, message }) }),
    faults: {
      throttle: ['ThrottlingException', 400],
      denied: ['AccessDeniedException', 400],
      error: ['InternalFailure', 500],
      expired: ['ExpiredTokenException', 400],
    },
  };
}

/** `routes` maps an action to `GET /clusters/{name}`. A request that fits none is named by its method and path. */
export function restJson(routes: Record<string, string>) {
  const headers = { 'content-type': 'application/json' };
  const patterns = Object.entries(routes).map(
    ([action, route]) => [action, new RegExp(`^${route.replace(/\{(\w+)\}/g, '(?<$1>[^/]+)')}$`)] as const,
  );
  return {
    read(request, body) {
      const [path, query] = request.url.split('?');
      const line = `${request.method} ${path}`;
      const [action, pattern] = patterns.find(([, candidate]) => candidate.test(line)) ?? [line];
      const params = body.startsWith('{') ? JSON.parse(body) : {};
      for (const [name, text] of Object.entries(pattern?.exec(line)?.groups ?? {})) {
        params[name] = decodeURIComponent(text);
      }
      for (const [name, text] of new URLSearchParams(query)) params[name] = typed(name, text);
      return { action, params };
    },
    result: (_, result) => ({ headers, body: JSON.stringify(result) }),
    error: ({ code, message }) => ({
      headers: { ...headers, 'x-amzn-errortype': code },
      body: JSON.stringify({ message }),
    }),
    faults: {
      throttle: ['TooManyRequestsException', 429, 'Too Many Requests'],
      denied: ['AccessDeniedException', 403],
      error: ['InternalFailure', 500],
      expired: ['ExpiredTokenException', 403],
    },
  };
}

/** The protocol of a service that is not served, so that its client can still read the refusal. */
export function guessProtocol({ headers }) {
  if (headers['x-amz-target']) return awsJson('1.1');
  return headers['content-type']?.includes('x-www-form-urlencoded') ? awsQuery : restJson({});
}

export const epochSeconds = (time) => (time === undefined ? undefined : millis(time) / 1000);

/** The AWS CLI prints a time as ISO text or as epoch seconds, depending on its version. */
export const millis = (time) => (typeof time === 'number' ? time * 1000 : new Date(time ?? 0).getTime());
