/** What a deploy makes of the settings, the same for the CDK construct and for `ltaudit template`. */
import { uniq } from 'es-toolkit';
import type { Settings } from '../../core/model/settings';
import { isSkipped, SCANNED_SOURCES, SOURCES, type Source } from '../../core/model/sources';

/**
 * The config file that travels beside the audit's code, because Lambda's environment holds only 4 KB. It leaves out
 * what only the stack uses: code is named by its content, so accounts that differ only in those settings share it.
 */
export function shippedConfig(settings: Settings): string {
  const { $schema, accounts, regions, keepTable, tags, permissionsBoundary, kmsKeyArn, ...rest } = settings;
  const { email, slackSecret, topicArn, eventBus, ...shipped } = rest;
  return JSON.stringify(shipped);
}

/** The IAM actions that an audit takes when it skips the given sources. */
export const readActions = (skipped: readonly Source[]): string[] =>
  uniq(SCANNED_SOURCES.filter((source) => !isSkipped(source, skipped)).flatMap((source) => SOURCES[source].actions));
