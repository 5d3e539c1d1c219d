/**
 * Versions that differ usually differ in one member, such as the image. So each top-level member is hashed once, and
 * equal values are held once, at any depth: memory and work follow what changes, not the size of the launch data.
 */

import { stringify } from 'safe-stable-stringify';
import type { Launch, LaunchData } from '../model/version';
import { byText, isRecord } from '../util/collections';
import { hashBytes } from '../util/hash';
import { Recent } from '../util/recent';
import { canonical } from './canonical';
import { differsForEks } from './fields';
import { hashFreeText, maskLaunchData } from './free-text';

/** One top-level member, with the JSON that it adds to each of the launch data's hashes. */
interface Member {
  name: string;
  value: unknown;
  exact: string;
  canonical: string;
  forEks: string;
}

/**
 * Makes the `Launch` of launch data. Its parts are shared with others, and must not be changed. Neighbouring versions are
 * the ones that share values, so remembering the recent ones finds nearly all that remembering everything would.
 */
export class LaunchPool {
  private readonly launches: Recent<Launch>;
  private readonly members = new Recent<Member>();
  private readonly values = new Recent<unknown>();

  constructor(private readonly keepText: boolean) {
    // When text is kept, no launch is forgotten: a later file of AWS CLI output may supply the text that a snapshot lacks.
    this.launches = new Recent(keepText ? Number.POSITIVE_INFINITY : undefined);
  }

  /** `isHashed`: the data's free text has been hashed already, as in a snapshot. */
  add(written: LaunchData, isHashed: boolean): Launch {
    const members = Object.entries(written).flatMap(([name, value]) => {
      if (value === undefined) return [];
      const json = JSON.stringify({ [name]: value });
      return this.members.get(`${isHashed}${json}`, () => this.describeMember(name, json, isHashed));
    });
    const sorted = members.toSorted((a, b) => byText(a.name, b.name));
    const joined = (form: 'exact' | 'canonical' | 'forEks') => sorted.map((member) => member[form]).join('');
    const data = () => Object.fromEntries(members.map(({ name, value }) => [name, value]));
    const exactJson = joined('exact');
    const exact = hashBytes(exactJson);
    const launch = this.launches.get(exact, () => {
      const [json, eksJson] = [joined('canonical'), joined('forEks')];
      const made: Launch = { data: data(), exact, hash: json === exactJson ? exact : hashBytes(json) };
      return eksJson === json ? made : { ...made, eksHash: hashBytes(eksJson) };
    });
    // Versions from a snapshot share this launch, so they get the text too.
    if (this.keepText && !isHashed && !launch.hasText) Object.assign(launch, { data: data(), hasText: true });
    return launch;
  }

  private describeMember(name: string, json: string, isHashed: boolean): Member {
    // Parsing also copies the strings, which would otherwise keep a whole response alive.
    const written: LaunchData = JSON.parse(json);
    // Hashes are always made without the text, so that they are the same whether or not it is kept.
    const hashed = isHashed ? maskLaunchData(written) : hashFreeText(written);
    const plain = jsonUnlessEmpty(canonical(hashed));
    return {
      name,
      value: this.share((this.keepText ? written : hashed)[name]),
      exact: jsonUnlessEmpty(hashed),
      canonical: plain,
      forEks: differsForEks(name) ? jsonUnlessEmpty(canonical(hashed, true)) : plain,
    };
  }

  private share(value: unknown): unknown {
    if (typeof value !== 'object' || value === null) return value;
    return this.values.get(JSON.stringify(value), () => {
      if (isRecord(value))
        return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, this.share(item)]));
      return (value as unknown[]).map((item) => this.share(item));
    });
  }
}

const jsonUnlessEmpty = (data: LaunchData): string => (Object.keys(data).length > 0 ? stringify(data) : '');
