/**
 * Which edits make Karpenter replace nodes as drifted, as of v1.14.1. Sources: `ec2nodeclass.go`, `nodepool.go`, and
 * `drift.go` in both Karpenter and its AWS provider.
 */
import { mapKeys } from 'es-toolkit';
import { stringify } from 'safe-stable-stringify';
import { each, type FieldTable, type Rule, rollsPossibly, type Treatment } from '../../../core/changes/edits';
import { asList, asText, at } from '../values';
import { REQUIREMENTS } from './requirements';
import { EMPTY } from './values';

const SAME_MACHINE: Treatment = {
  effect: 'rolls',
  gain: 'nothing',
  reason: "Karpenter's hash tells an empty or false value from a missing one.",
};

/** For a field that is part of the hash which Karpenter keeps on each node. */
const HASHED: Rule = (before, after) =>
  [before, after].every((value) => value === undefined || EMPTY.includes(value)) ? SAME_MACHINE : 'rolls';

const TAGS: Treatment = {
  effect: 'rolls',
  gain: 'tags',
  fix: 'Keep tags that change out of the EC2NodeClass, or make that edit together with the next real change.',
};

const termsOf = (terms: unknown): string[] => asList(terms).map((term) => stringify(term) ?? '');

/** Terms are alternatives, so one more selects all that was selected before. */
const selection =
  (what: string): Rule =>
  (before, after) =>
    typeof before !== 'string' && termsOf(before).every((term) => termsOf(after).includes(term))
      ? 'carried'
      : rollsPossibly(`Only the nodes in ${what} that is no longer selected are replaced.`);

/** What each term selects, if each names one thing for good: an id, or an alias with a fixed release. */
function fixedChoices(terms: unknown): string[] | undefined {
  const choices = asList(terms).map((term) => asText(at(term, 'id') ?? at(term, 'alias')));
  return choices.length > 0 && choices.every((one) => one && !one.endsWith('@latest'))
    ? choices.map(String)
    : undefined;
}

const IMAGES: Rule = (before, after) => {
  const [old, fresh] = [fixedChoices(before), fixedChoices(after)];
  // An alias and an id may be the same image.
  const isSure =
    old && fresh && old.every((one) => !fresh.includes(one) && one.includes('@') === fresh[0]?.includes('@'));
  return isSure ? 'rolls' : rollsPossibly('Only the nodes whose image is no longer chosen are replaced.');
};

const SECURITY_GROUPS: Rule = (before, after) =>
  fixedChoices(before) && fixedChoices(after)
    ? 'rolls'
    : rollsPossibly('They are replaced if the terms now select other security groups.');

export const NODE_CLASS: FieldTable = {
  fields: {
    amiSelectorTerms: IMAGES,
    securityGroupSelectorTerms: SECURITY_GROUPS,
    subnetSelectorTerms: selection('a subnet'),
    capacityReservationSelectorTerms: selection('a capacity reservation'),
    ipPrefixCount: 'carried',
    tags: TAGS,
    role: { effect: 'rolls', reason: 'Before v1.7.0, Karpenter refuses an edit of role instead.' },
    detailedMonitoring: (before, after) => (before || after ? 'rolls' : SAME_MACHINE),
  },
  otherwise: HASHED,
};

const inClass = (rules: FieldTable['fields']) => mapKeys(rules, (_, name) => `EC2NodeClass.${name}`);

/** `hasClass`: the pool's class is among the files, and so among its values. */
export const nodePoolTable = (hasClass: boolean): FieldTable => ({
  fields: {
    ...inClass({ ...NODE_CLASS.fields, '*': HASHED }),
    ...each('limits weight disruption replicas', 'ignored'),
    'template.*': HASHED,
    'template.spec.requirements.*': REQUIREMENTS,
    // The two classes are compared too, so the name by itself gains nothing.
    'template.spec.nodeClassRef.name': hasClass ? { effect: 'rolls', gain: 'nothing' } : 'rolls',
  },
});
