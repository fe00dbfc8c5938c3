import { type Splice, splice } from '../splice.ts';
import { findSecrets } from './find-secrets.ts';
import { MARKER, type SecretKind } from './secret.ts';

/** Whether the owner lets clients read this secret of a page. */
export type IsReleased = (secret: string) => boolean;

export interface FoundSecret {
  value: string;
  kind: SecretKind;
  line: number;
  isMasked: boolean;
}

export interface Masked {
  text: string;
  /** The text as it was, and what turned it into `text`. */
  unmasked: string;
  splices: Splice[];
  /** Released ones too. */
  secrets: FoundSecret[];
}

export function maskSecrets(unmasked: string, isReleased: IsReleased = () => false): Masked {
  const secrets: FoundSecret[] = [];
  const splices: Splice[] = [];
  let [line, counted] = [1, 0];
  for (const { start, end, kind } of findSecrets(unmasked)) {
    line += unmasked.slice(counted, start).match(/\r\n?|\n/g)?.length ?? 0;
    counted = start;
    const value = unmasked.slice(start, end);
    const isMasked = !isReleased(value);
    secrets.push({ value, kind, line, isMasked });
    if (isMasked) splices.push({ start, end, insert: MARKER });
  }
  return { text: splice(unmasked, splices), unmasked, splices, secrets };
}
