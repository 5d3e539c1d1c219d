import type { Tool } from '../../findings/finding';
import type { Fixes, Problem } from '../problem';
import { crossplane } from './crossplane';
import { terraform } from './terraform';

const FIXES: Partial<Record<Tool, Fixes>> = { crossplane, terraform };

/** What a user of this tool should change. Undefined where the rule's general fix says it all. */
export const toolFix = (tool: Tool, problem: Problem): string | undefined => FIXES[tool]?.[problem];
