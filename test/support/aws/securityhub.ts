import { AwsError } from './faults';
import { restJson } from './protocols';

function BatchImportFindings({ Findings = [] }, { aws, region }) {
  if (Findings.length < 1 || Findings.length > 100) {
    throw new AwsError('InvalidInputException', 'Findings must hold between 1 and 100 items.');
  }
  const FailedFindings = [];
  for (const finding of Findings) {
    if (aws.rejectFinding?.(finding)) {
      FailedFindings.push({ Id: finding.Id, ErrorCode: 'InvalidInput', ErrorMessage: 'The finding was rejected.' });
    } else aws.securityHub.push({ region, finding });
  }
  return { FailedCount: FailedFindings.length, SuccessCount: Findings.length - FailedFindings.length, FailedFindings };
}

export const securityhub = {
  protocol: restJson({ BatchImportFindings: 'POST /findings/import' }),
  faults: { error: ['InternalException', 500] },
  actions: { BatchImportFindings },
};
