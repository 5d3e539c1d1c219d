/** A stretch of text to mask. */
export interface Match {
  /** Fixed wording, never text from the user data. */
  kind: string;
  start: number;
  end: number;
  /** Sure enough for a finding. A needless mask costs little, and a false alarm a lot. */
  reported: boolean;
  /** Certainly a credential, but not worth a finding, since it is meant to be there or soon expires. */
  isUnmistakable?: boolean;
  /** The credential, where the stretch is an encoded blob that holds it. */
  decoded?: string;
}

export const credential = ({ start, end, decoded }: Match, text: string): string => decoded ?? text.slice(start, end);
