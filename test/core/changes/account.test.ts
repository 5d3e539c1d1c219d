import { check } from '../../support/check';
import { account, group } from '../../support/records';

const stack = (subnet: string, properties) => ({
  Resources: {
    Web: {
      Type: 'AWS::AutoScaling::AutoScalingGroup',
      UpdatePolicy: { AutoScalingRollingUpdate: {} },
      Properties: { DesiredCapacity: 2, VPCZoneIdentifier: [subnet], ...properties },
    },
  },
});

const running = (name: string, logicalId: string, DesiredCapacity: number) =>
  group(name, { tags: { 'aws:cloudformation:logical-id': logicalId }, DesiredCapacity });

test.each([
  ['by its logical id', {}, [running('a', 'Web', 7), running('b', 'Other', 8)], 7],
  ['by its name first', { AutoScalingGroupName: 'b' }, [running('a', 'Web', 7), running('b', 'Other', 8)], 8],
  ['only if no other has that logical id', {}, [running('a', 'Web', 7), running('b', 'Web', 8)], 2],
])("a stack's group is found in the account %s", async (_, properties, groups, nodes) => {
  const files = {
    'old.json': stack('subnet-1', properties),
    'new.json': stack('subnet-2', properties),
    'account.json': account(...groups),
  };
  const { findings } = await check(files, ['new.json', '--base', 'old.json', '--from', 'account.json']);
  expect(findings).toMatchObject([{ rule: 'planned-roll', evidence: { nodes } }]);
});
