/** Names that the stack, the function and the CLI must agree on. The CDK construct imports this, so it loads no SDK client. */
import { muteSchema } from '../../core/tracking/stored-mutes';

export const DEFAULT_STACK = 'Ltaudit';

/** The SSM parameter that describes a deployment. A construct in someone's own stack writes its own beneath this. */
export const DEPLOYMENT_PARAMETER = '/ltaudit/deployment';

/** The table's index of findings and last scans, keyed by `status` and `rank`. */
export const STATUS_INDEX = 'by-status';

/** The partition key of every stored mute. */
export const MUTE_PARTITION = 'MUTE';

/** All that a stored mute may hold. Without `status` and `rank` it cannot enter the index, and so pass for a finding. */
export const MUTE_ATTRIBUTES = ['pk', 'sk', 'format', ...Object.keys(muteSchema.shape), 'expiresAt'];
