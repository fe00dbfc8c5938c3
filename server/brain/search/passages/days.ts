import { DAY_IN_WORDS } from '../keywords/dates.ts';
import type { Opener } from './lead.ts';

const WEEKDAY = String.raw`(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? `;
const DAY_IN_DIGITS = String.raw`\d{4}[./-]\d\d[./-]\d\d|\d\d?[./-] ?\d\d?[./-] ?\d{4}`;
/** `Freitag, 14. März 2025` or `20 de febrero de 2025`. The year shows it to be a day, whatever the language. */
const DAY_ABROAD = String.raw`(?:[^\s\d]{3,14},? )?\d\d?\.? (?:de )?[^\s\d]{3,12} (?:de )?(?:19|20)\d\d`;
const DAY_IN_CJK = String.raw`\d{4}[年년] ?\d\d?[月월] ?\d\d?[日일]`;
/** A journal's `2026-03-14`, `Sat 14/03/2026` or `March 14`, at the start of a line. */
const DAY = new RegExp(
  String.raw`^[[*_ \u200e]*(?:Date:\** )?(?:${WEEKDAY})?(?:(?:${DAY_IN_DIGITS}|${DAY_IN_WORDS})\b|${DAY_ABROAD}(?=[\]*_:]*[ \r]?$)|${DAY_IN_CJK})[\]*_]*`,
  'im',
);
/** A colon, or a short remark such as `(Berlin)` or `22:15`. Other text makes the day part of a sentence or a message. */
const AFTER_AN_ENTRYS_DAY = /^(?::|(?:[^.:!?]|:\d){0,30}$)/;

const DAY_NAME = String.raw`(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b`;
/** `14/3`, `03.09.26`, `Dienstag 3.3.` or `3 mars 2026`, but no time or amount, such as `10.30`, `2-3` or `1/2`. */
const FIGURES = String.raw`(?![1-3]/[2-4] )\d\d?/\d|\d\d?[./-]\d\d?[./-]\d|(?:\p{L}+,? )?\d\d?\. ?[01]?\d\.(?!\d\b)|\d\d?\.? \p{L}+\.? \d{4}`;
const REMARK = String.raw`\.|.{0,30}(?<!\p{L}[.!?])`;
/** A day in a form that does not say which, alone or with a remark that is no sentence: `Tuesday (Berlin)`, `3rd`. */
const MAY_BE_A_DAY = new RegExp(
  String.raw`^[[*_ ]*(?:(?:${DAY_NAME}|${FIGURES})(?:${REMARK})|\d\d?(?:st|nd|rd|th|[.-]\d\d?)[\]*_:]*)$`,
  'iu',
);
/** `Sun was out` only starts like a day. */
const PLAIN_WORD = /^(?:Sun|Sat) (?!morning|afternoon|evening|night)[a-z]/;

/** Whether any line of the text starts with a day. */
export const hasDayLine = (text: string): boolean => DAY.test(text);

/** The date with which a line opens a journal's entry or a chat's session. */
export const dayIn: Opener = ({ start, text }) => {
  const day = DAY.exec(text)?.[0];
  if (!day) return MAY_BE_A_DAY.test(text.trimEnd()) && !PLAIN_WORD.test(text) ? 'unclear' : undefined;
  return AFTER_AN_ENTRYS_DAY.test(text.slice(day.length)) ? { start, text: day } : 'unclear';
};
