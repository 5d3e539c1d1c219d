import type { Path } from '../../core/changes/model';
import { Comments, isInSpans } from './directives';
import type { Manifest, Provider } from './manifests/manifest';
import { YamlFile } from './yaml';

/** One YAML or JSON file, and what has been found in it. */
export class ManifestFile {
  readonly manifests: Manifest[] = [];
  readonly providers: Provider[] = [];
  /** Parts that make resources in a way that cannot be followed. */
  readonly unread: { line?: number; message: string }[] = [];
  /** Kinds that are or hold templates or groups, and are not judged. */
  readonly foreign = new Set<string>();
  readonly yaml: YamlFile;
  readonly comments: Comments;

  constructor(
    readonly name: string,
    text: string,
  ) {
    this.yaml = new YamlFile(text);
    this.comments = new Comments(text, (offset) => !isInSpans(this.yaml.markedValues, offset));
  }

  /** `object` is the resource as it was parsed. What is kept holds on to no other part of the file. */
  add(object: unknown, directives: string[], manifest: Omit<Manifest, 'file' | 'locate' | 'directives'>): Manifest {
    const [file, lines] = [this.name, this.yaml.lines.within(object)];
    const locate = (path: Path) => ({ file, line: lines.lineAt(object, path) ?? lines.firstLine(object) });
    const added = { file, locate, directives: () => directives, ...manifest };
    this.manifests.push(added);
    return added;
  }
}
