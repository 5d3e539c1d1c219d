import type { ResourceHistory } from '../../core/queries/history';
import { groupHistoryText, nodegroupHistoryText } from './group';
import { templateHistoryText } from './template';

export function historyText(history: ResourceHistory, limit?: number): string {
  if ('storedVersions' in history) return templateHistoryText(history, limit);
  return 'updateCount' in history ? nodegroupHistoryText(history, limit) : groupHistoryText(history, limit);
}
