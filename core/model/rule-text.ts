import type { RuleId } from './finding';

/** What the manual and `ltaudit rules` say of a rule. */
export interface RuleText {
  id: RuleId;
  /** For the manual: the kinds of resource, and the severities. */
  on: string;
  severities: string;
  summary: string;
  means: string;
  matters: string;
  /** AWS CLI commands that show it. */
  confirm: string[];
  /** The fix for any tool. */
  fix: string;
}
