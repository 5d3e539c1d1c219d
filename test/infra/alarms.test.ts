import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Template } from 'aws-cdk-lib/assertions';
import { propertiesOf, synth } from './synth';

const alarmFor = (template: Template, section: string) =>
  propertiesOf(template, 'AWS::CloudWatch::Alarm').find((alarm) => alarm.AlarmDescription.includes(`#${section} `));

const template = synth({ slackSecret: 'hook', regions: ['us-east-1', 'eu-west-1'] });

test('every alarm goes to the topic and names a section of the runbook', () => {
  const runbook = readFileSync(join(__dirname, '../../docs/runbook.md'), 'utf8');
  const anchors = [...runbook.matchAll(/^## (.+)$/gm)].map(([, title]) => title?.toLowerCase().replaceAll(' ', '-'));
  const alarms = propertiesOf(template, 'AWS::CloudWatch::Alarm');
  expect(alarms).toHaveLength(3);
  for (const { AlarmActions, AlarmDescription } of alarms) {
    expect(AlarmActions).toEqual([{ Ref: expect.stringContaining('Topic') }]);
    expect(anchors).toContain(AlarmDescription.match(/runbook\.md#([\w-]+)/)[1]);
  }
});

test('one failed scan raises an alarm, which stays raised between failures', () => {
  expect(alarmFor(template, 'scan-errors')).toMatchObject({
    MetricName: 'Errors',
    Dimensions: [{ Value: { Ref: expect.stringContaining('ScanFunction') } }],
    Threshold: 1,
    Period: 900,
    DatapointsToAlarm: 1,
    EvaluationPeriods: 3,
    TreatMissingData: 'notBreaching',
  });
});

describe('no finished scan', () => {
  const alarm = alarmFor(template, 'no-finished-scan');

  test('is raised by three periods that each have fewer scans than regions', () => {
    const [audit] = propertiesOf(template, 'AWS::Lambda::Function');
    const Dimensions = [{ Name: 'service', Value: audit.Environment.Variables.POWERTOOLS_SERVICE_NAME }];
    const Metric = { Namespace: 'ltaudit', MetricName: 'ScansFinished', Dimensions };
    expect(alarm).toMatchObject({
      Metrics: [{ Expression: 'FILL(scans, 0)' }, { Id: 'scans', MetricStat: { Metric, Period: 900, Stat: 'Sum' } }],
      ComparisonOperator: 'LessThanThreshold',
      Threshold: 2,
      EvaluationPeriods: 3,
      TreatMissingData: 'breaching',
    });
    expect(alarm.DatapointsToAlarm).toBeUndefined();
  });

  test('waits after a first deploy, and after a region is added', () => {
    expect(alarm.WarmUpConfiguration['Fn::If']).toEqual([
      Object.keys(template.findConditions('*'))[0],
      { WarmUpPeriodDurationInMinutes: 45, OnlyStartEvaluatingAfterWarmUpPeriodEnds: true },
      { Ref: 'AWS::NoValue' },
    ]);
    const ids = (of: Template) => Object.keys(of.findResources('AWS::CloudWatch::Alarm'));
    const before = ids(synth({ regions: ['us-east-1'] })).find((id) => id.includes('NoFinishedScan'));
    expect(before).toBeDefined();
    expect(ids(template)).not.toContain(before);
  });

  test.each([
    [5, 4, 20],
    [1440, 3, 2880],
  ])("leaves time for a long run, within CloudWatch's limits, at %i minutes", (scheduleMinutes, periods, warmUp) => {
    expect(alarmFor(synth({ scheduleMinutes }), 'no-finished-scan')).toMatchObject({
      EvaluationPeriods: periods,
      WarmUpConfiguration: { 'Fn::If': [expect.any(String), { WarmUpPeriodDurationInMinutes: warmUp }, {}] },
    });
  });
});

test('the dead-letter alarm watches depth, so its own message cannot raise it again', () => {
  const alarm = alarmFor(template, 'slack-dead-letters');
  expect(alarm).toMatchObject({ MetricName: 'ApproximateNumberOfMessagesVisible', Statistic: 'Maximum', Threshold: 1 });
  expect(alarm.OKActions).toBeUndefined();
});
