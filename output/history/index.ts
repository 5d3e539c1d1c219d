import type { ResourceHistory } from '../../core/queries/history';
import { groupHistoryText } from './group';
import { templateHistoryText } from './template';

export const historyText = (history: ResourceHistory, limit?: number): string =>
  'storedVersions' in history ? templateHistoryText(history, limit) : groupHistoryText(history, limit);
