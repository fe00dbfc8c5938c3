import { type Splice, splice } from '../splice.ts';
import { findSecrets } from './find-secrets.ts';
import { MARKER, type Secret, type SecretKind } from './secret.ts';

/** Whether the owner lets clients read this secret of a page. */
export type IsReleased = (secret: string) => boolean;

export interface FoundSecret {
  value: string;
  kind: SecretKind;
  line: number;
  /** What stands before it on its line, by which the owner knows it. */
  lead: string;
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

const LINE_ENDING = /\r\n?|\n/;
const LEAD_CHARS = 50;

/** One write masks the same text several times, which takes long on a long page. */
let last = { text: '', secrets: [] as Secret[] };

function secretsIn(text: string): Secret[] {
  if (text !== last.text) last = { text, secrets: findSecrets(text) };
  return last.secrets;
}

export function maskSecrets(unmasked: string, isReleased: IsReleased = () => false): Masked {
  const secrets: FoundSecret[] = [];
  const splices: Splice[] = [];
  let [line, lastEnd] = [1, 0];
  for (const { start, end, kind } of secretsIn(unmasked)) {
    const between = unmasked.slice(lastEnd, start).split(LINE_ENDING);
    const lead = (between.at(-1) ?? '').slice(-LEAD_CHARS).trimStart().toWellFormed();
    line += between.length - 1;
    const value = unmasked.slice(start, end);
    const isMasked = !isReleased(value);
    secrets.push({ value, kind, line, lead, isMasked });
    if (isMasked) splices.push({ start, end, insert: MARKER });
    line += value.split(LINE_ENDING).length - 1;
    lastEnd = end;
  }
  return { text: splice(unmasked, splices), unmasked, splices, secrets };
}
