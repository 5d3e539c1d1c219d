import { Duration, Token } from 'aws-cdk-lib';
import { Rule, RuleTargetInput, Schedule } from 'aws-cdk-lib/aws-events';
import { LambdaFunction } from 'aws-cdk-lib/aws-events-targets';
import type { IFunction } from 'aws-cdk-lib/aws-lambda';
import type { Construct } from 'constructs';
import { MAX_EVENT_AGE } from './audit-function';
import type { Deployment } from './deployment';

/** One rule a region, so that a slow or denied region holds up no other. */
export function addSchedules(scope: Construct, { regions, settings }: Deployment, audit: IFunction): void {
  regions.forEach((region, index) => {
    const event = RuleTargetInput.fromObject({ region });
    new Rule(scope, `Schedule-${Token.isUnresolved(region) ? index : region}`, {
      description: `ltaudit: scans ${region}`,
      schedule: schedule(settings.scheduleMinutes, index, regions.length),
      targets: [new LambdaFunction(audit, { event, maxEventAge: MAX_EVENT_AGE })],
    });
  });
}

/**
 * Regions take turns where cron can express the period. A new account may run only ten invocations at once, and scans
 * that all end together can slip into the next period together, which looks like a missing region to the alarm.
 */
function schedule(minutes: number, turn: number, turns: number): Schedule {
  const fitsAnHour = 60 % minutes === 0;
  const fitsADay = minutes % 60 === 0 && 1440 % minutes === 0;
  if (turns === 1 || !(fitsAnHour || fitsADay)) return Schedule.rate(Duration.minutes(minutes));
  const start = Math.floor((turn * Math.min(minutes, 60)) / turns);
  if (minutes < 60) return Schedule.cron({ minute: `${start}/${minutes}` });
  return Schedule.cron({ minute: `${start}`, hour: minutes === 1440 ? '0' : `0/${minutes / 60}` });
}
