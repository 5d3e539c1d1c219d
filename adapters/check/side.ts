/** Reads the files of one side, the new one or the base, into what they declare. */
import { IGNORE_MARK } from '../../core/changes/acceptance';
import type { Location } from '../../core/changes/model';
import { hashBytes } from '../../core/util/hash';
import type { Declarations } from '../formats/changes';
import type { ManifestFile } from '../formats/manifest-file';
import type { Input } from './inputs';
import type { Content } from './recognize';

/** What one file added. It holds no text, so that memory does not grow with the files' size. */
export interface ReadFile {
  digest: string;
  /** It is a manifest or a template, with or without launch templates and groups. */
  isManifest?: boolean;
  declared?: Pick<ManifestFile, 'manifests' | 'providers' | 'foreign'>;
}

export class Side {
  readonly found: Declarations = { files: 0, plans: [], manifests: [], providers: [], gaps: [], foreign: new Set() };
  readonly notes: string[] = [];
  /** By name. */
  readonly files = new Map<string, ReadFile>();

  gap(location: Location, message: string): void {
    this.found.gaps.push({ source: 'file', reason: 'failed', message, location });
  }

  notRead({ name, label }: Input, cause: string): void {
    this.gap({ file: name }, `${label} was not checked: ${cause}`);
  }

  partNotRead({ name, label }: Input, message: string, line?: number): void {
    this.gap({ file: name, line }, `Part of ${label} was not checked. ${message}`);
  }

  /** Notes a file's text, by which its counterpart is known to be unchanged. */
  remember({ name }: Input, text: string): void {
    this.files.set(name, { digest: hashBytes(text) });
  }

  holdsResources(name: string): boolean {
    return Boolean(this.files.get(name)?.declared?.manifests.length);
  }

  /** For a file of the base that is the same on the new side. */
  addUnchanged({ isManifest, declared }: ReadFile): void {
    if (isManifest) this.found.files += 1;
    if (declared) this.declare(declared);
  }

  private declare({ manifests, providers, foreign }: NonNullable<ReadFile['declared']>): void {
    for (const manifest of manifests) this.found.manifests.push(manifest);
    for (const provider of providers) this.found.providers.push(provider);
    for (const kind of foreign) this.found.foreign.add(kind);
  }

  add(input: Input, content: Exclude<Content, { kind: 'plans' }>): void {
    if (content.kind === 'unrendered') {
      this.notRead(input, content.advice);
      return;
    }
    this.found.files += 1;
    const read = this.files.get(input.name);
    if (read) read.isManifest = true;
    if (!content.file) return;
    const { manifests, providers, foreign, unread } = content.file;
    if (read) read.declared = { manifests, providers, foreign };
    this.declare(content.file);
    for (const line of content.file.comments.strayLines)
      this.notes.push(
        `The ${IGNORE_MARK} on line ${line} of ${input.label} is between two resources, so it accepts nothing. Move it below the ---, or into its resource.`,
      );
    for (const { line, message } of unread) this.partNotRead(input, message, line);
  }
}
