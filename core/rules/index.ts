import { CHECK_RULES } from '../changes/rule-texts';
import type { RuleText } from '../model/rule-text';
import { cannotLaunch } from './cannot-launch';
import { danglingReference } from './dangling-reference';
import { failingLoop } from './failing-loop';
import { imdsv1Allowed } from './imdsv1-allowed';
import { instanceChurn } from './instance-churn';
import { needlessRoll } from './needless-roll';
import { nodegroupStuck } from './nodegroup-stuck';
import { nodegroupUpdateLoop } from './nodegroup-update-loop';
import { noopVersions } from './noop-versions';
import { publicIp } from './public-ip';
import { refreshStuck } from './refresh-stuck';
import { refusedEdit } from './refused-edit';
import { repeatedWrite } from './repeated-write';
import type { Rule } from './rule';
import { settingsDropped } from './settings-dropped';
import { sizeReset } from './size-reset';
import { staleVersion } from './stale-version';
import { templateQuota } from './template-quota';
import { throttleRisk } from './throttle-risk';
import { unencryptedVolume } from './unencrypted-volume';
import { userDataSecret } from './user-data-secret';
import { versionChurn } from './version-churn';
import { versionFlapping } from './version-flapping';
import { versionLoop } from './version-loop';
import { versionQuota } from './version-quota';

export const RULES: readonly Rule[] = [
  noopVersions,
  versionLoop,
  versionFlapping,
  versionChurn,
  versionQuota,
  templateQuota,
  nodegroupUpdateLoop,
  needlessRoll,
  repeatedWrite,
  sizeReset,
  refusedEdit,
  failingLoop,
  nodegroupStuck,
  throttleRisk,
  danglingReference,
  cannotLaunch,
  instanceChurn,
  refreshStuck,
  staleVersion,
  settingsDropped,
  imdsv1Allowed,
  publicIp,
  unencryptedVolume,
  userDataSecret,
];

/** Every rule, those that only `ltaudit check` raises included. */
export const RULE_TEXTS: readonly RuleText[] = [...RULES, ...CHECK_RULES];
