export type ErrorClass =
  /** Something that the request or the template names does not exist. */
  | 'gone'
  /** A value is wrong, or does not fit another. */
  | 'setting'
  | 'permission'
  /** The caller sends a wrong request for a correct definition. */
  | 'tool bug'
  /** EC2 has no such instances to spare. This passes without anyone's help. */
  | 'capacity'
  /** A quota, a subnet's addresses or a price cap is exhausted, and a person has to raise it. */
  | 'limit'
  /** AWS itself failed. */
  | 'aws fault'
  /** The rest are no sign that an edit was wrong. */
  | 'busy'
  | 'throttled'
  | 'dry run'
  | 'already exists'
  | 'no change';

/** One row of the table of AWS's error messages. */
export interface KnownError {
  class: ErrorClass;
  /** Tested on the code, a space and the message. AWS cuts messages short, so this matches fragments. */
  matches: RegExp;
  /** The row holds only for this API action or, with `launch`, only where an instance failed to launch or to join. */
  onlyFor?: 'CreateFleet' | 'CreateLaunchTemplate' | 'CreateLaunchTemplateVersion' | 'launch';
  /** The cause, to follow a colon, as in "5 launches failed: its key pair does not exist". */
  says: string;
  repair: string;
  /** Where the message is documented: a page of an AWS guide, or a GitHub thread as `owner/repository#number`. */
  source: string;
  /** The source shows the message, but nobody there confirms this repair. */
  isUnconfirmed?: true;
}

export const guide = (service: 'Auto Scaling' | 'EC2' | 'EKS' | 'Batch', page: string): string =>
  `${service} documentation, ${page}`;

export const THEN_USE_IT = 'Then move the group to the new version.';
