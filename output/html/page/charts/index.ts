import type { DatedTimeline } from '../../data';
import type { Figure } from './figure';
import { updatesFigure } from './updates';
import { versionsFigure } from './versions';

export const timelineFigure = (timeline: DatedTimeline): Figure =>
  timeline.kind === 'versions' ? versionsFigure(timeline) : updatesFigure(timeline);
