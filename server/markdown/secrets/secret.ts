import type { Range } from '../parsed-page.ts';

/** What a client gets in place of any secret. It is plain text in YAML, in a table, in a URL and in Markdown. */
export const MARKER = '‹secret-masked›';

export type SecretKind = 'password' | 'PIN' | 'key' | 'private key' | 'recovery phrase' | 'card number';

export interface Secret extends Range {
  kind: SecretKind;
}

/** What a sticky pattern matches at this place, if anything. */
export function matchAt(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}
