/** A finding that has changed, as the topic and the event bus carry it. */
import { join } from 'shlex';
import type { Finding } from '../../core/model/finding';
import type { Channel, Tracked } from '../../core/tracking/life-cycle';
import type { Change } from '../../core/tracking/marks';
import type { Some } from '../../core/util/collections';

export interface News extends Finding {
  change: Change;
  /** With `over`: the finding is not gone, but has fallen below the alert level. */
  stillOpen?: true;
  /** Mutes it for a week. */
  muteCommand?: string;
}

/** `home` holds the CLI options that find the deployment. The id comes last, so that more ids can be appended. */
export const muteCommand = ({ id }: Finding, home: string[]): string =>
  join(['ltaudit', 'mute', ...home, '--until', '7d', '--reason', 'Muted from the alert', id]);

/** One command that mutes all of these. */
export const jointMuteCommand = ([first, ...others]: Some<News>): string | undefined =>
  first.muteCommand && [first.muteCommand, ...others.map(({ id }) => join([id]))].join(' ');

/** The changes that have not yet been sent to a channel. */
export const pendingNews = (findings: readonly Tracked[], channel: Channel, home: string[]): News[] =>
  findings.flatMap(({ finding, status, [channel]: mark }): News | [] => {
    const change = mark?.pending;
    if (!change) return [];
    if (change !== 'over') return { change, ...finding, muteCommand: muteCommand(finding, home) };
    return { change, ...finding, stillOpen: status === 'open' || undefined };
  });
