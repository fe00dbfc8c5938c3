import { AppError } from '../contract/errors.ts';
import type { TokenField } from './providers/provider.ts';

const COMMENT = /(?:^|\s)#.*/g;
const CONTINUATION = /\\\r?\n/g;
/** One word that is no `NAME=value`. A token may end in `=`. */
const BARE_TOKEN = /^(?![A-Z_]+=)[^\s=]+=*$/;

/** People paste a whole command, or give a file that also holds comments and other programs' secrets. */
function tokensIn(pasted: string, { cue, variable }: TokenField): string[] {
  const text = pasted.replaceAll(COMMENT, '').replaceAll(CONTINUATION, ' ').trim();
  const cues = cue ? `\\b${variable}|${cue.source}` : `\\b${variable}`;
  const afterCue = new RegExp(`(?:${cues})["']?[ \\t=:]+["']?([^\\s"']+)`, 'g');
  const named = [...text.matchAll(afterCue)].flatMap((match) => match.slice(1));
  const candidates = named.length > 0 ? named : [text.replaceAll(/^["']|["']$/g, '')];
  return [...new Set(candidates)].filter((word) => BARE_TOKEN.test(word));
}

export function parseToken(pasted: string, field: TokenField): string {
  const [token, another] = tokensIn(pasted, field);
  if (!token || another) {
    const remedy = `Give the token alone, or in one line that starts with ${field.variable}=.`;
    throw new AppError('bad_token', 'Brainstem cannot tell which part of that text is the token.', remedy);
  }
  if (/^[!-~]+$/.test(token)) return token;
  throw new AppError('bad_token', 'The token holds characters that no token has.', 'Copy it again.');
}
