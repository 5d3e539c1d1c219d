import { type Resource, rank } from '../../core/model/finding';
import { consoleLink, partitionName } from '../../core/model/links';
import type { ListedFinding } from '../../core/model/report';
import { sentences } from '../../core/util/text';
import { version } from '../../package.json';
import { json } from '../text';
import type { View } from '../view';
import { known } from '../view/wording';

const OCSF_VERSION = '1.8.0';
const DETECTION_FINDING = 2004;

const ACTIVITIES = { Create: 1, Update: 2, Close: 3 };
const STATUSES = { New: 1, Suppressed: 3, Resolved: 4 };
const SEVERITY_NAMES = ['Informational', 'Low', 'Medium', 'High', 'Critical'];

const RESOURCE_TYPES: Record<Resource['type'], string> = {
  'launch-template': 'AWS::EC2::LaunchTemplate',
  nodegroup: 'AWS::EKS::Nodegroup',
  'auto-scaling-group': 'AWS::AutoScaling::AutoScalingGroup',
  'compute-environment': 'AWS::Batch::ComputeEnvironment',
  fleet: 'AWS::EC2::EC2Fleet',
  region: 'Region',
};

const timestamp = (text?: string) => (text ? Date.parse(text) : undefined);

function activityAndStatus(finding: ListedFinding): [keyof typeof ACTIVITIES, keyof typeof STATUSES] {
  if (finding.status === 'resolved') return ['Close', 'Resolved'];
  if (finding.muted) return ['Update', 'Suppressed'];
  return [finding.firstSeen && finding.lastSeen && finding.lastSeen !== finding.firstSeen ? 'Update' : 'Create', 'New'];
}

function toDetectionFinding(finding: ListedFinding, { asOf, accountNames }: View) {
  const { resource, rule, cause, owner } = finding;
  const [activity, status] = activityAndStatus(finding);
  const account = known(finding.account);
  const region = known(finding.region);
  const isSpotFleet = resource.type === 'fleet' && resource.id.startsWith('sfr-');
  return {
    category_uid: 2,
    category_name: 'Findings',
    class_uid: DETECTION_FINDING,
    class_name: 'Detection Finding',
    activity_id: ACTIVITIES[activity],
    activity_name: activity,
    type_uid: DETECTION_FINDING * 100 + ACTIVITIES[activity],
    type_name: `Detection Finding: ${activity}`,
    severity_id: rank(finding.severity) + 1,
    severity: SEVERITY_NAMES[rank(finding.severity)],
    status_id: STATUSES[status],
    status,
    status_detail: finding.resolution ?? finding.muteReason,
    time: timestamp(finding.resolvedAt ?? finding.lastSeen ?? asOf),
    start_time: timestamp(finding.since),
    message: finding.title,
    metadata: {
      version: OCSF_VERSION,
      profiles: ['cloud'],
      product: { name: 'ltaudit', vendor_name: 'ltaudit', version },
    },
    cloud: {
      provider: 'AWS',
      region,
      account: account && { uid: account, name: accountNames[account], type_id: 10, type: 'AWS Account' },
    },
    finding_info: {
      uid: finding.id,
      title: finding.title,
      desc: sentences(finding.title, finding.outlook),
      analytic: { uid: rule, name: rule, type_id: 1, type: 'Rule' },
      types: [rule],
      created_time: timestamp(finding.firstSeen ?? asOf),
      first_seen_time: timestamp(finding.firstSeen),
      last_seen_time: timestamp(finding.lastSeen),
      src_url: region && consoleLink(finding),
    },
    resources: [
      {
        type: isSpotFleet ? 'AWS::EC2::SpotFleet' : RESOURCE_TYPES[resource.type],
        uid: resource.arn ?? resource.id,
        name: resource.name,
        owner: owner ? { name: owner } : undefined,
        region,
        cloud_partition: region && partitionName(region),
      },
    ],
    remediation: { desc: finding.fix },
    unmapped: { cause, evidence: finding.evidence, steps: finding.steps, location: finding.location },
  };
}

/** A JSON array of Detection Findings in the Open Cybersecurity Schema Framework, with its cloud profile. */
export const toOcsf = (view: View): string => json(view.findings.map((finding) => toDetectionFinding(finding, view)));
