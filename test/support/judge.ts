import { parseSettings } from '../../adapters/config/file';
import { readSaved } from '../../adapters/saved';
import { evaluate } from '../../core/evaluate';
import { NOW } from './records';
import { requestErrors } from './requests';

/** The inventory of these documents, each as if saved to a file of its own in one folder. */
export const inventoryOf = (...documents) =>
  readSaved(
    documents.map((document, index) => ({
      name: `${index}.json`,
      folder: '.',
      text: async () => JSON.stringify(document),
    })),
    { clock: NOW },
  );

export const commandsIn = (findings) => findings.flatMap(({ steps }) => steps.flatMap(({ commands = [] }) => commands));

/**
 * The findings of a saved account. A rule that throws fails the test, where a scan would call it a gap. So does a
 * printed command that the AWS CLI would refuse.
 */
export async function findingsOf(document, config = {}) {
  const { sightings, gaps } = evaluate(await inventoryOf(document), parseSettings(config));
  const thrown = gaps.find(({ source }) => source === 'rule');
  if (thrown) throw new Error(thrown.message);
  const findings = sightings.map(({ finding }) => finding);
  const refused = commandsIn(findings).flatMap(requestErrors);
  if (refused.length > 0) throw new Error(refused.join('\n'));
  return findings;
}

/** "high version-loop workers", for each finding above info. */
export const brief = (findings) =>
  findings
    .filter(({ severity }) => severity !== 'info')
    .map(({ severity, rule, resource }) => `${severity} ${rule} ${resource.name}`);
