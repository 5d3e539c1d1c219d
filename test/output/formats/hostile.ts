import fc from 'fast-check';
import { RULE_IDS, SEVERITIES } from '../../../core/model/finding';
import { finding } from '../../support/findings';

const PIECES = ['=', '+', '-', '@', '\t', '\r', '\n', '"', ',', ';', ' ', '\0', '\u202e', '\ud83d', '😀', '節', 'a'];

/** Text that is awkward to quote or to cut, from one character to several thousand. */
export const hostileText = fc
  .tuple(fc.string({ unit: fc.constantFrom(...PIECES), minLength: 1 }), fc.constantFrom(1, 1, 60, 700))
  .map(([text, times]) => text.repeat(times));

/** A finding with such text wherever a user's words can end up. */
export const hostileFinding = fc
  .record({
    rule: fc.constantFrom(...RULE_IDS),
    severity: fc.constantFrom(...SEVERITIES),
    type: fc.constantFrom(
      'launch-template',
      'nodegroup',
      'auto-scaling-group',
      'compute-environment',
      'fleet',
      'region',
    ),
    name: hostileText,
    text: hostileText,
    exists: fc.boolean(),
  })
  .map(({ rule, severity, type, name, text, exists }) =>
    finding({
      rule,
      severity,
      resource: { type, id: name, name, arn: exists ? `arn:aws:eks:us-east-2:111122223333:${name}` : undefined },
      title: text,
      outlook: text,
      fix: text,
      muteReason: text,
      evidence: { [name]: text },
      cause: { tool: 'terraform', principal: text },
    }),
  );
