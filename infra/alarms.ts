import { Aws, CfnCondition, Duration, Fn } from 'aws-cdk-lib';
import {
  Alarm,
  type AlarmProps,
  type CfnAlarm,
  ComparisonOperator,
  MathExpression,
  Metric,
  Stats,
  TreatMissingData,
} from 'aws-cdk-lib/aws-cloudwatch';
import { SnsAction } from 'aws-cdk-lib/aws-cloudwatch-actions';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import type { IQueue } from 'aws-cdk-lib/aws-sqs';
import type { Construct } from 'constructs';
import { AUDIT_MINUTES } from './audit-function';
import type { Deployment, Wiring } from './deployment';

const MAX_WARM_UP_MINUTES = 2880;
/** Where AWS documents warm-up periods for alarms. */
const WARM_UP_PARTITIONS = ['aws', 'aws-cn'];

interface Watched extends Wiring {
  audit: IFunction;
  deadLetters?: IQueue;
}

export function addAlarms(scope: Construct, { regions, settings }: Deployment, watched: Watched): void {
  const { audit, service, topic, deadLetters } = watched;
  const minutes = settings.scheduleMinutes;
  const period = Duration.minutes(minutes);
  // Three periods, or as many as it takes for one run to start and use all its time.
  const periods = Math.max(3, 1 + Math.ceil(AUDIT_MINUTES / minutes));

  const addAlarm = (id: string, meaning: string, runbookSection: string, props: AlarmProps): Alarm => {
    const alarm = new Alarm(scope, id, {
      alarmDescription: `${meaning} See docs/runbook.md#${runbookSection} in ltaudit.`,
      treatMissingData: TreatMissingData.NOT_BREACHING,
      ...props,
    });
    alarm.addAlarmAction(new SnsAction(topic));
    return alarm;
  };

  // Looking back several periods keeps a lasting failure in alarm, so that it sends one notification.
  addAlarm('ScanErrors', 'A scan failed or timed out.', 'scan-errors', {
    metric: audit.metricErrors({ period }),
    threshold: 1,
    evaluationPeriods: periods,
    datapointsToAlarm: 1,
  });

  // Each period is judged alone: in a sum over all three, the other regions would make up for a missing one.
  const scans = new Metric({
    namespace: 'ltaudit',
    metricName: 'ScansFinished',
    dimensionsMap: { service },
    statistic: Stats.SUM,
  });
  const silence = `At least one region has finished no scan in ${periods * minutes} minutes.`;
  // The id holds the expected pace, so that a change of pace makes a new alarm, which warms up afresh.
  const noScan = addAlarm(`NoFinishedScan${regions.length}Every${minutes}`, silence, 'no-finished-scan', {
    // Without the zeros, CloudWatch would look past the silent periods for older data.
    metric: new MathExpression({ expression: 'FILL(scans, 0)', usingMetrics: { scans }, label: 'Scans', period }),
    comparisonOperator: ComparisonOperator.LESS_THAN_THRESHOLD,
    threshold: regions.length,
    evaluationPeriods: periods,
    treatMissingData: TreatMissingData.BREACHING,
  });
  warmUp(noScan, periods * minutes);

  // This watches the queue's depth, not its arrivals. If the alarm's own message fails to post and lands in the queue,
  // the alarm is already raised and says nothing more.
  if (deadLetters)
    addAlarm('SlackDeadLettersWaiting', 'A message could not be posted to Slack.', 'slack-dead-letters', {
      metric: deadLetters.metricApproximateNumberOfMessagesVisible(),
      threshold: 1,
      evaluationPeriods: 1,
    });
}

/** Holds a new alarm back, since the periods before a first deploy are silent too. */
function warmUp(alarm: Alarm, minutes: number): void {
  // A region that lacks the feature would fail the deploy, which is worse than one early alarm.
  const available = new CfnCondition(alarm, 'CanWarmUp', {
    expression: Fn.conditionOr(...WARM_UP_PARTITIONS.map((name) => Fn.conditionEquals(Aws.PARTITION, name))),
  });
  const configuration = {
    WarmUpPeriodDurationInMinutes: Math.min(minutes, MAX_WARM_UP_MINUTES),
    OnlyStartEvaluatingAfterWarmUpPeriodEnds: true,
  };
  const resource = alarm.node.defaultChild as CfnAlarm;
  resource.warmUpConfiguration = Fn.conditionIf(available.logicalId, configuration, Aws.NO_VALUE);
  // The property is newer than the schemas of cfn-lint 1.47.
  resource.addMetadata('cfn-lint', { config: { ignore_checks: ['E3002'] } });
}
