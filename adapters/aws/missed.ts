import type { Gap } from '../../core/model/report';
import { type Missed, missedPlace, type Place } from '../../core/queries/coverage';
import { errorMessage } from '../../core/util/errors';
import { ReadError } from './explain';

/** The coverage and the gap for a place where reading failed with this error. */
export function missed(place: Place, label: string, error: unknown, source: Gap['source'] = 'account'): Missed {
  const reason = error instanceof ReadError ? error.reason : 'failed';
  const message = reason === 'not-deployed' ? errorMessage(error) : `Could not read ${label}: ${errorMessage(error)}`;
  return missedPlace(place, { source, reason, message });
}
