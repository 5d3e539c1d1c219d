/**
 * What OCSF 1.8 requires of a Detection Finding with the cloud profile, after `events/` and `objects/` in
 * github.com/ocsf/ocsf-schema. Of its optional attributes only those that ltaudit fills are here; any other is refused.
 */
import * as z from 'zod';

const text = z.string().min(1);
const optionalText = z.string().optional();
const timestamp = z.int().min(1e12);

const ACTIVITIES = { 0: 'Unknown', 1: 'Create', 2: 'Update', 3: 'Close' };
const SEVERITIES = { 0: 'Unknown', 1: 'Informational', 2: 'Low', 3: 'Medium', 4: 'High', 5: 'Critical', 6: 'Fatal' };
const STATUSES = { 0: 'Unknown', 1: 'New', 2: 'In Progress', 3: 'Suppressed', 4: 'Resolved', 5: 'Archived' };
const ANALYTIC_TYPES = { 0: 'Unknown', 1: 'Rule', 2: 'Behavioral', 3: 'Statistical' };
const ACCOUNT_TYPES = { 0: 'Unknown', 3: 'AWS IAM User', 4: 'AWS IAM Role', 10: 'AWS Account' };

/** An enum's id is one of its values, and the attribute beside it is that value's caption. */
const enumerated = (id: string, caption: string, values) =>
  z.refine((object) => object[id] in values && object[caption] === values[object[id]], `${id} and ${caption}`);

/** An entity needs at least one of the two. */
const entity = (shape) =>
  z.strictObject({ name: optionalText, uid: optionalText, ...shape }).refine(({ name, uid }) => name || uid);

const typed = (types) => entity({ type_id: z.int(), type: text }).check(enumerated('type_id', 'type', types));

export const detectionFinding = z
  .strictObject({
    category_uid: z.literal(2),
    category_name: z.literal('Findings'),
    class_uid: z.literal(2004),
    class_name: z.literal('Detection Finding'),
    activity_id: z.int(),
    activity_name: text,
    type_uid: z.int(),
    type_name: text,
    severity_id: z.int(),
    severity: text,
    status_id: z.int(),
    status: text,
    status_detail: optionalText,
    time: timestamp,
    start_time: timestamp.optional(),
    message: optionalText,
    metadata: z.strictObject({
      version: text,
      profiles: z.tuple([z.literal('cloud')]),
      product: entity({ vendor_name: text, version: text }),
    }),
    cloud: z.strictObject({ provider: text, region: optionalText, account: typed(ACCOUNT_TYPES).optional() }),
    finding_info: z.strictObject({
      uid: text,
      title: optionalText,
      desc: optionalText,
      analytic: typed(ANALYTIC_TYPES),
      types: z.array(text),
      created_time: timestamp.optional(),
      first_seen_time: timestamp.optional(),
      last_seen_time: timestamp.optional(),
      src_url: z.url().optional(),
    }),
    resources: z.array(
      entity({ type: text, owner: entity({}).optional(), region: optionalText, cloud_partition: optionalText }),
    ),
    remediation: z.strictObject({ desc: text }),
    unmapped: z.looseObject({}),
  })
  .check(
    enumerated('activity_id', 'activity_name', ACTIVITIES),
    enumerated('severity_id', 'severity', SEVERITIES),
    enumerated('status_id', 'status', STATUSES),
    z.refine((event) => event.type_uid === event.class_uid * 100 + event.activity_id, 'type_uid'),
    z.refine((event) => event.type_name === `${event.class_name}: ${event.activity_name}`, 'type_name'),
  );
