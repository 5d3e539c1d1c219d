/**
 * Saves a scan's findings and sends each channel its alerts. Each pending alert is saved before it is sent and
 * cleared after, so a failure at any step leaves it for the next run, and for that channel alone.
 */
import { clamp } from 'es-toolkit';
import { type EventBus, sendEvents } from '../adapters/alerts/event-bus';
import { exportFindings } from '../adapters/alerts/security-hub';
import { homeOptions, publish, type Topic } from '../adapters/alerts/topic';
import type { Connection } from '../adapters/aws/client';
import type { FindingStore } from '../adapters/store/findings';
import type { Gap } from '../core/model/report';
import { trackGaps } from '../core/tracking/lasting-gaps';
import { delivered, type Tracked } from '../core/tracking/life-cycle';
import type { ScanRecord } from '../core/tracking/scan-record';
import { MINUTE } from '../core/util/time';
import { pendingNews } from '../output/alerts/news';

export interface Channels {
  topic: Topic;
  /** Without a region, since each finding goes to its own. */
  securityHub?: Connection;
  /** From `connectEventBus`. */
  eventBus?: EventBus;
}

interface Delivery {
  store: FindingStore;
  /** The record of this scan, with the `trackedGaps` of the one before. */
  scan: ScanRecord;
  now: number;
  timeLeft(): number;
}

/** Throws when the topic fails, which raises an alarm. The other channels' failures are gaps, which are reported on the topic. */
export async function deliver(channels: Channels, advanced: Tracked[], { store, scan, now, timeLeft }: Delivery) {
  const { topic, securityHub, eventBus } = channels;
  const target = { account: scan.account, region: scan.region };
  // A channel gets a share of the time that is left, so that a slow one leaves time for the others, and for saving.
  const allowance = (share: number) => Math.ceil(clamp(timeLeft() * share, 1, MINUTE));

  const hub =
    securityHub && (await exportFindings({ ...securityHub, region: scan.region }, advanced, now, allowance(1 / 4)));
  const exported = hub?.findings ?? advanced;

  const events = eventBus ? pendingNews(exported, 'event', homeOptions(topic)) : [];
  if (events.length > 0) await store.save(exported);
  const bus = eventBus && (await sendEvents(eventBus, events, allowance(1 / 3)));
  const findings = exported.map((tracked) =>
    bus?.accepted.has(tracked.finding.id) ? delivered(tracked, now, 'event') : tracked,
  );

  const gaps = [...scan.gaps, ...(hub?.gaps ?? []), ...(bus?.gaps ?? [])].map((gap): Gap => ({ ...target, ...gap }));
  const lasting = trackGaps(scan.trackedGaps, gaps);

  await store.save(findings, { ...scan, gaps, trackedGaps: lasting.beforeAlert });
  const news = pendingNews(findings, 'alert', homeOptions(topic));
  if (news.length + lasting.news.length > 0) {
    await publish(topic, { target, now, news, gaps: lasting.news }, allowance(2 / 3));
    await store.save(
      findings.map((tracked) => delivered(tracked, now)),
      { ...scan, gaps, trackedGaps: lasting.afterAlert },
    );
  }
  return { open: findings.filter(({ status }) => status === 'open').length, alerted: news.length, gaps };
}
