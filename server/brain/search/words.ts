import { charCodesOf } from '../../platform/char-codes.ts';

// Runs are bounded here and in WORD, or one endless word would overflow the stack or take quadratic time.
// Thai and Lao are left whole: decomposing their vowels hides words from the segmenter.
const FOLDABLE_RUN = /[^\0-\x7f\u0e00-\u0eff]{1,1000}[\udc00-\udfff]?/g;
// Accents (though й is a letter of its own), Hebrew and Arabic vowel points, and invisible joiners.
const IGNORED_MARK =
  /(?<!и)\u0306|[\u0300-\u0305\u0307-\u036f\u0591-\u05bd\u05bf-\u05c7\u064b-\u065f\u0670\ufe00-\ufe0f]|\u0640|\u00ad|\u200c|\u200d/g;
const PLAIN_LETTERS: Record<string, string> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ı: 'i',
  ς: 'σ',
  ة: 'ه',
  ى: 'ي',
};
const SPECIAL_LETTER = new RegExp(`[${Object.keys(PLAIN_LETTERS).join('')}]`, 'g');

const IDEOGRAPHS = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}`;
const UNSPACED = String.raw`\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
// The second branch is the common case made quick; the first keeps C, C++ and C# apart.
const WORD =
  /[a-z](?:\+\+|#)(?![a-z\d])|[a-z\d]{1,1000}(?![a-z\d\x80-\u{10ffff}])|[\p{L}\p{N}][\p{L}\p{N}\p{M}]{0,1000}|\p{Emoji_Presentation}/gu;
const SCRIPT_RUN = new RegExp(`([${IDEOGRAPHS}]+)|([${UNSPACED}]+)|[^${IDEOGRAPHS}${UNSPACED}]+`, 'gu');
const NEEDS_CUTTING = /[\u0600-\u06ff\u0e00-\u11ff\u1780-\u17ff\u2e80-\ud8ff]/;
const WRITTEN_WITHOUT_SPACES = new RegExp(`^[${IDEOGRAPHS}${UNSPACED}]`, 'u');
const ARABIC_ARTICLE = /^(?:[وفبك]?ال|لل)(?=..)/;
export const MAX_WORD_CHARS = 64;
// The segmenter's time grows with the square of its input on Node 20.
const SEGMENTER_PIECE = /.{1,500}/gs;

let segmenter: Intl.Segmenter | undefined;

/** One spelling for text that differs only in letter case, accents, width or Unicode form. Keeps line breaks. */
export function fold(text: string): string {
  return text.toLowerCase().replace(FOLDABLE_RUN, (run) =>
    run
      .normalize('NFKD')
      .toLowerCase()
      .replace(IGNORED_MARK, '')
      .replace(SPECIAL_LETTER, (letter) => PLAIN_LETTERS[letter] ?? letter)
      .normalize('NFC'),
  );
}

/** The folded words of a text, in order. Pages and queries are cut alike. */
export function wordsOf(text: string): string[] {
  const folded = fold(text);
  const runs = folded.match(WORD) ?? [];
  if (!NEEDS_CUTTING.test(folded) && runs.every((run) => run.length <= MAX_WORD_CHARS)) return runs;
  const words: string[] = [];
  for (const word of runs) {
    if (NEEDS_CUTTING.test(word)) cutByScript(word, words);
    else words.push(word.slice(0, MAX_WORD_CHARS));
  }
  return words;
}

/** Whether nothing in the text marks where such a word starts. */
export function isUnspaced(word: string): boolean {
  return WRITTEN_WITHOUT_SPACES.test(word);
}

function cutByScript(text: string, words: string[]): void {
  for (const [run, ideographs, unspaced] of text.matchAll(SCRIPT_RUN)) {
    if (ideographs) cutIntoPairs(run, words);
    else if (unspaced) cutByDictionary(run, words);
    else words.push(run.replace(ARABIC_ARTICLE, '').slice(0, MAX_WORD_CHARS));
  }
}

/** Each character and each adjacent pair: no dictionary is needed, and one character finds a longer word. */
function cutIntoPairs(run: string, words: string[]): void {
  let previous = '';
  for (const character of run) {
    if (previous) words.push(previous + character);
    words.push(character);
    previous = character;
  }
}

function cutByDictionary(run: string, words: string[]): void {
  segmenter ??= new Intl.Segmenter('th', { granularity: 'word' });
  for (const [piece] of run.matchAll(SEGMENTER_PIECE)) {
    for (const { segment } of segmenter.segment(piece)) words.push(segment);
  }
}

/** Sixteen bits that stand for a word in a page's sequence. Never 0, which marks a section's start. */
export function hashWord(word: string, distance = 0): number {
  return hashOfCodes(charCodesOf(word), 0, word.length, distance);
}

export function hashOfCodes(codes: Uint16Array, start: number, end: number, distance: number): number {
  let hash = 0x811c9dc5;
  for (let at = start; at < end; at++) hash = Math.imul(hash ^ (codes[at] ?? 0), 0x01000193);
  return ((hash ^ (hash >>> 16)) + distance) & 0xffff || 1;
}
