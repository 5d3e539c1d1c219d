/**
 * The writes that `npm run test:live` makes, for the loopback AWS. They behave as ltaudit assumes that AWS does, so they
 * exercise the tool and prove none of its assumptions.
 */
import { CreateLaunchTemplateResult$ } from '@aws-sdk/client-ec2';
import { iso } from '../../../core/util/time';
import { deploy, described, TABLE, TOPIC } from '../deployment';
import * as records from '../records';
import { autoscaling } from './autoscaling';
import { ec2 } from './ec2';
import { eks } from './eks';
import { AwsError } from './faults';
import { startAws } from './index';
import { awsJson, awsQuery, ec2Query, epochSeconds, restJson } from './protocols';
import { ec2Layout } from './xml';

const IMAGE_PARAMETER = '/aws/service/ami-amazon-linux-latest/al2023-ami-kernel-default-x86_64';
const NO_TEMPLATE =
  'Valid requests must contain either LaunchTemplate, LaunchConfigurationName, InstanceId or MixedInstancesPolicy parameter.';
const OUTPUTS = {
  base: { Bucket: 'code', Vpc: 'vpc-0a', Subnet0: 'subnet-0a', Subnet1: 'subnet-0b' },
  muter: { RoleArn: records.roleArn('muter') },
  audit: {
    LtauditTableName: TABLE,
    LtauditTopicArn: TOPIC,
    LtauditMutePolicyArn: `arn:aws:iam::${records.ACCOUNT}:policy/mute`,
    LtauditReaderRoleArn: records.roleArn('reader'),
  },
};

const lowerFirst = (value) =>
  typeof value !== 'object' || Array.isArray(value)
    ? value
    : Object.fromEntries(Object.entries(value).map(([key, v]) => [key[0].toLowerCase() + key.slice(1), lowerFirst(v)]));

/** Serves the parts as an account that can be written to. `stacks` and `objects` hold what CloudFormation and S3 do. */
export async function startSandbox(...parts) {
  const data = records.account(...parts);
  const stacks = new Map();
  const objects = new Set<string>();
  const parameters = { [IMAGE_PARAMETER]: records.launchData().ImageId };

  const add = (part) => {
    for (const [key, list] of Object.entries(part)) data[key].push(...list);
  };
  const remove = (key, isMeant) => {
    data[key] = data[key].filter((record) => !isMeant(record));
  };
  const caller = () => ({ agent: aws.calls.at(-1).userAgent });
  const log = (action, params, error?) =>
    add(records.event(action, Date.now(), { ...caller(), request: lowerFirst(params), error }));
  const groupNamed = (name) => data.AutoScalingGroups.find((group) => group.AutoScalingGroupName === name);

  const ec2Writes = {
    CreateLaunchTemplate({ LaunchTemplateName: name, LaunchTemplateData, TagSpecifications }) {
      const made = records.template(name, [{ at: Date.now(), data: LaunchTemplateData }]);
      add(made);
      return { LaunchTemplate: Object.assign(made.LaunchTemplates[0], { Tags: TagSpecifications?.[0].Tags }) };
    },
    CreateLaunchTemplateVersion({ LaunchTemplateId: id, LaunchTemplateData }) {
      const template = data.LaunchTemplates.find(({ LaunchTemplateId }) => LaunchTemplateId === id);
      const [name, number, at] = [template.LaunchTemplateName, ++template.LatestVersionNumber, Date.now()];
      data.LaunchTemplateVersions.push(records.version(name, { number, at, data: LaunchTemplateData }));
      add(records.versionEvent(name, number, at, caller()));
    },
    DeleteLaunchTemplate({ LaunchTemplateId: id }) {
      for (const key of ['LaunchTemplates', 'LaunchTemplateVersions'])
        remove(key, ({ LaunchTemplateId }) => LaunchTemplateId === id);
    },
  };

  const groupWrites = {
    CreateAutoScalingGroup(params) {
      log('CreateAutoScalingGroup', params, params.LaunchTemplate ? undefined : ['ValidationException', NO_TEMPLATE]);
      if (!params.LaunchTemplate) throw new AwsError('ValidationError', NO_TEMPLATE);
      add(records.group(params.AutoScalingGroupName, { at: Date.now(), ...params }));
    },
    UpdateAutoScalingGroup(params) {
      log('UpdateAutoScalingGroup', params);
      Object.assign(groupNamed(params.AutoScalingGroupName), params);
    },
    SetDesiredCapacity({ AutoScalingGroupName: name, DesiredCapacity }) {
      if (DesiredCapacity === '0') return;
      const message = "The key pair 'missing' does not exist. Launching EC2 instance failed.";
      const Cause = `At ${iso(Date.now())} ${records.resizedBy('set', 0, DesiredCapacity)}.`;
      add(records.activity(name, Date.now(), { message, Cause }));
    },
    DeleteAutoScalingGroup: ({ AutoScalingGroupName: name }) =>
      remove('AutoScalingGroups', (group) => group === groupNamed(name)),
  };

  function UpdateNodegroupVersion({ name, nodegroupName, launchTemplate }) {
    const update = records.versionUpdate(Date.now(), `${name}-nodes`, launchTemplate.version);
    data.Nodegroups.find(({ nodegroup }) => nodegroup.clusterName === name).updates.push(update);
    log('UpdateNodegroupVersion', { name, nodegroupName, launchTemplate });
    return { update: { ...update, createdAt: epochSeconds(update.createdAt) } };
  }

  const stackActions = {
    async CreateStack({ StackName, Tags }) {
      const [, run, kind] = /^(.*)-(\w+)$/.exec(StackName);
      const Outputs = Object.entries(OUTPUTS[kind] ?? {}).map(([OutputKey, OutputValue]) => ({
        OutputKey,
        OutputValue,
      }));
      stacks.set(StackName, { StackName, StackStatus: 'CREATE_COMPLETE', Tags, Outputs });
      if (kind === 'nodes') add(records.nodegroup(`${run}/${run}`, { uses: [StackName, 1] }));
      if (kind !== 'audit') return;
      const deployed = deploy(aws, { maxRate: 1000 });
      aws.parameters = () => ({ ...parameters, '/ltaudit/deployment': described({ stack: StackName }) });
      await deployed.scan().finally(deployed.remove);
    },
    DescribeStacks({ StackName }) {
      if (stacks.has(StackName)) return { Stacks: [stacks.get(StackName)] };
      throw new AwsError('ValidationError', `Stack with id ${StackName} does not exist`);
    },
    DeleteStack({ StackName }) {
      if (StackName.endsWith('-base') && objects.size > 0) stacks.get(StackName).StackStatus = 'DELETE_FAILED';
      else stacks.delete(StackName);
      if (StackName.endsWith('-audit')) aws.parameters = () => parameters;
      remove('Nodegroups', ({ nodegroup }) => `${nodegroup.clusterName}-nodes` === StackName);
    },
  };

  const s3 = {
    protocol: {
      ...awsQuery,
      read: ({ method, url }) => ({
        action: { PUT: 'PutObject', GET: 'ListObjectsV2', DELETE: 'DeleteObject' }[method],
        params: { Key: url.split(/[/?]/)[2] },
      }),
      result: (_, body = '') => ({ headers: {}, body }),
    },
    actions: {
      PutObject: ({ Key }) => void objects.add(Key),
      DeleteObject: ({ Key }) => void objects.delete(Key),
      ListObjectsV2: () => `<Result>${[...objects].map((key) => `<Contents><Key>${key}</Key></Contents>`)}</Result>`,
    },
  };

  const alarmActions = {
    DescribeAlarms: ({ AlarmNamePrefix }) => ({ MetricAlarms: [{ AlarmName: `${AlarmNamePrefix}-1` }] }),
    SetAlarmState: () => ({}),
    DescribeAlarmHistory: () => ({ AlarmHistoryItems: [{ HistorySummary: `Successfully executed action ${TOPIC}` }] }),
  };

  const created = ec2Query({ CreateLaunchTemplate: ec2Layout(CreateLaunchTemplateResult$) });
  const updating = restJson({
    UpdateNodegroupVersion: 'POST /clusters/{name}/node-groups/{nodegroupName}/update-version',
  });
  const services = {
    ec2: {
      protocol: {
        ...ec2.protocol,
        result: (action, result) => (action in ec2Writes ? created : ec2.protocol).result(action, result),
      },
      actions: { ...ec2.actions, ...ec2Writes },
    },
    eks: {
      ...eks,
      protocol: {
        ...eks.protocol,
        read: (request, body) => (request.method === 'POST' ? updating : eks.protocol).read(request, body),
      },
      actions: { ...eks.actions, UpdateNodegroupVersion },
    },
    autoscaling: { ...autoscaling, actions: { ...autoscaling.actions, ...groupWrites } },
    cloudformation: { protocol: awsQuery, actions: stackActions },
    monitoring: { protocol: awsJson('1.0'), actions: alarmActions },
    s3,
  };
  const aws = await startAws(data, { table: TABLE, services });
  aws.parameters = () => parameters;
  return Object.assign(aws, { stacks, objects });
}
