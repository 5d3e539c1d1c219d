/** The AWS Security Finding Format, for `--format asff` and for the export to Security Hub. */
import type { Finding, Resource, RuleId, Severity } from '../../core/model/finding';
import { consoleLink, partitionName, REGION_CODE } from '../../core/model/links';
import type { ListedFinding } from '../../core/model/report';
import { UserError } from '../../core/util/errors';
import { hashValue } from '../../core/util/hash';
import { clip, sentences, toSafeLine } from '../../core/util/text';
import { iso } from '../../core/util/time';
import { json } from '../text';
import type { View } from '../view';
import { RESOURCE_NOUNS } from '../view/wording';

/** Security Hub refuses a whole finding when one field is too long. */
const LONGEST = { id: 512, title: 256, description: 1024, recommendation: 512, field: 2048, detail: 1023, url: 2048 };

const LABELS = {
  info: 'INFORMATIONAL',
  low: 'LOW',
  medium: 'MEDIUM',
  high: 'HIGH',
  critical: 'CRITICAL',
} as const satisfies Record<Severity, string>;

const WASTE = 'Effects/Resource Consumption';
const OUTAGE = 'Effects/Denial of Service';
const MISCONFIGURED = 'Software and Configuration Checks';
const INSECURE = `${MISCONFIGURED}/AWS Security Best Practices`;

/** Every other rule is `MISCONFIGURED`. */
const TYPES: Partial<Record<RuleId, string>> = {
  'noop-versions': WASTE,
  'version-loop': WASTE,
  'version-flapping': WASTE,
  'version-churn': WASTE,
  'version-quota': WASTE,
  'template-quota': WASTE,
  'nodegroup-update-loop': WASTE,
  'needless-roll': WASTE,
  'throttle-risk': OUTAGE,
  'cannot-launch': OUTAGE,
  'imdsv1-allowed': INSECURE,
  'public-ip': INSECURE,
  'unencrypted-volume': INSECURE,
  'user-data-secret': 'Sensitive Data Identifications/Passwords',
  'planned-roll': WASTE,
};

const RESOURCE_TYPES: Record<Resource['type'], string> = {
  'launch-template': 'AwsEc2LaunchTemplate',
  'auto-scaling-group': 'AwsAutoScalingAutoScalingGroup',
  nodegroup: 'Other',
  'compute-environment': 'Other',
  fleet: 'Other',
  region: 'AwsAccount',
};

/** ASFF spells two partitions in its own way, and does not know the newest ones. For those the key is left out. */
const PARTITIONS: Record<string, 'aws' | 'aws-cn' | 'aws-us-gov' | 'aws-us-iso' | 'aws-us-iso-b'> = {
  aws: 'aws',
  'aws-cn': 'aws-cn',
  'aws-us-gov': 'aws-us-gov',
  'aws-iso': 'aws-us-iso',
  'aws-iso-b': 'aws-us-iso-b',
};

const fit = (text: string, most: number): string => clip(toSafeLine(text).replace(/\p{Surrogate}/gu, '\ufffd'), most);

/** An id that had to be altered ends in a hash of the original, so that two never become one. */
function fitId(id: string): string {
  if (fit(id, LONGEST.id) === id) return id;
  const hash = hashValue(id);
  return fit(id, LONGEST.id - hash.length) + hash;
}

/** A map of strings, without the blank ones, which Security Hub refuses. */
const fields = (values: Record<string, string | undefined>, most: number): Record<string, string> =>
  Object.fromEntries(
    Object.entries(values)
      .map(([key, value = '']) => [key, fit(value, most).trim()])
      .filter(([, value]) => value),
  );

/** Where possible the id that Security Hub's own controls use, so that a resource's findings are listed together. */
function resourceId({ account, region, resource }: Finding): string {
  if (resource.type === 'region') return `AWS::::Account:${account}`;
  if (resource.arn) return resource.arn;
  return resource.type === 'launch-template' && resource.id.startsWith('lt-')
    ? `arn:${partitionName(region)}:ec2:${region}:${account}:launch-template/${resource.id}`
    : `${resource.type}/${resource.id}`;
}

const toResource = (finding: Finding) => ({
  Type: RESOURCE_TYPES[finding.resource.type],
  Id: fitId(resourceId(finding)),
  Partition: PARTITIONS[partitionName(finding.region)],
  Region: finding.region,
  Details: { Other: fields({ Type: finding.resource.type, Name: finding.resource.name }, LONGEST.detail) },
});

/** Security Hub ignores an update unless `now` is later than it was the last time. */
export function toAsffFinding(finding: ListedFinding, now: number) {
  const { account, region, rule, resource, cause, severity } = finding;
  if (!/^\d{12}$/.test(account) || !REGION_CODE.test(region)) {
    throw new UserError(
      'ASFF needs the account and region of every finding. Add `Account` and `Region` keys to the input, ' +
        'such as "Account": "111122223333" and "Region": "us-east-2".',
    );
  }
  const link = consoleLink(finding);
  const rating = { Severity: { Label: LABELS[severity], Original: severity }, Types: [TYPES[rule] ?? MISCONFIGURED] };
  // Names are cut short first, to leave room for the sentence that follows.
  const name = clip(resource.name, 80);
  const description = sentences(`In ${RESOURCE_NOUNS[resource.type]} ${name}:`, finding.title, finding.outlook);
  return {
    SchemaVersion: '2018-10-08',
    Id: fitId(finding.id),
    ProductArn: `arn:${partitionName(region)}:securityhub:${region}:${account}:product/${account}/default`,
    ProductName: 'ltaudit',
    CompanyName: 'ltaudit',
    GeneratorId: `ltaudit/${rule}`,
    AwsAccountId: account,
    CreatedAt: finding.firstSeen ?? iso(now),
    UpdatedAt: iso(now),
    FirstObservedAt: finding.firstSeen,
    LastObservedAt: finding.lastSeen,
    RecordState: finding.status === 'resolved' || finding.muted ? ('ARCHIVED' as const) : ('ACTIVE' as const),
    // Security Hub prefers the provider's fields; other readers of the format know only the top-level ones.
    ...rating,
    FindingProviderFields: rating,
    Title: fit(`${name}: ${finding.title}`, LONGEST.title),
    Description: fit(description, LONGEST.description),
    Remediation: finding.fix ? { Recommendation: { Text: fit(finding.fix, LONGEST.recommendation) } } : undefined,
    SourceUrl: link && link.length <= LONGEST.url ? link : undefined,
    Resources: [toResource(finding)],
    ProductFields: fields(
      {
        'ltaudit/Rule': rule,
        'ltaudit/Status': finding.status,
        'ltaudit/Owner': finding.owner,
        'ltaudit/Tool': cause.tool,
        'ltaudit/Principal': cause.principal,
        'ltaudit/CauseInferred': cause.inferred && 'true',
        'ltaudit/Since': finding.since,
        'ltaudit/Fix': finding.fix,
        'ltaudit/Evidence': JSON.stringify(finding.evidence),
        'ltaudit/Muted': finding.muted && 'true',
        'ltaudit/MuteReason': finding.muteReason,
      },
      LONGEST.field,
    ),
  };
}

/** The input of `aws securityhub batch-import-findings`, which takes 100 findings a call. */
export const toAsff = ({ findings, asOf }: View): string =>
  json({ Findings: findings.map((finding) => toAsffFinding(finding, Date.parse(asOf))) });
