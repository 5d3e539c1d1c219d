import { devNull } from 'node:os';

/** Environment that keeps AWS clients and the CDK on loopback. Nothing listens on the default endpoint. */
export const offline = (endpoint = 'http://127.0.0.1:9') => ({
  AWS_ACCESS_KEY_ID: 'test',
  AWS_SECRET_ACCESS_KEY: 'test',
  AWS_CONFIG_FILE: devNull,
  AWS_SHARED_CREDENTIALS_FILE: devNull,
  AWS_EC2_METADATA_DISABLED: 'true',
  AWS_ENDPOINT_URL: endpoint,
  AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: 'true',
  CDK_DISABLE_CLI_TELEMETRY: 'true',
  CDK_DISABLE_VERSION_CHECK: 'true',
});

/** This process's environment without the developer's own AWS settings, which could point at a real account. */
export const isolated = (endpoint?: string) => ({
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('AWS_'))),
  ...offline(endpoint),
});
