import { DAY_IN_WORDS } from '../keywords/dates.ts';
import type { Opener } from './lead.ts';

const WEEKDAY = String.raw`(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? `;
const DAY_IN_DIGITS = String.raw`\d{4}[./-]\d\d?[./-]\d\d?|\d\d?[./-] ?\d\d?[./-] ?\d{4}`;
/** By how its name starts in Europe's larger languages. */
const MONTH_ABROAD = String.raw`(?:jan|gen|ene|f[eé][bv]|m[aä][agiry]|mei|a[bpv]r|a[gou]|ju|giu|lug|se[pt]|o[cktu]t|nov|d[eéi][csz]|[а-я])[^\s\d]{0,8}`;
const WEEKDAY_ABROAD = String.raw`[^\s\d]{2,14}(?:,|[dt]ag|di|dì) `;
/** `Freitag, 14. März 2025`, `20 de febrero de 2025` or `2025年3月2日`, which count only with no sentence after them. */
const DAY_ABROAD = String.raw`(?:${WEEKDAY_ABROAD})?\d\d?\.? (?:de )?${MONTH_ABROAD} (?:de )?\d{4}(?=[\]*_: \r]*$)|\d{4}[年년] ?\d\d?[月월] ?\d\d?[日일](?=[\s\]*_(（]|$)`;
/** A journal's `2026-03-14`, `Sat 14/03/2026` or `March 14`, at the start of a line. */
const DAY = new RegExp(
  String.raw`^[[*_ \u200e]*(?:Date:\** )?(?:${WEEKDAY})?(?:(?:${DAY_IN_DIGITS}|${DAY_IN_WORDS})\b|${DAY_ABROAD})[\]*_]*`,
  'im',
);
/** A colon, or a short remark such as `(Berlin)` or `22:15`. Other text makes the day part of a sentence or a message. */
const AFTER_AN_ENTRYS_DAY = /^(?::|(?:[^.:!?]|:\d){0,30}$)/;

const DAY_NAME = String.raw`(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?\b`;
/** `14-03`, `14. 3.`, `3 mars 2026` or `Dienstag 3.3.`. */
const FIGURES = String.raw`\d\d?[./-]\d|\d{4}[./-]\d\d?\b|\d\d?\. \d\d?\.|\d\d?\.? \p{L}+\.? \d{4}|\p{L}+,? \d\d?\. ?[01]?\d\.(?!\d\b)`;
const REMARK = String.raw`\.|.{0,30}(?<!\p{L}[.!?])`;
/** A day in a form that does not say which, alone or with a remark that is no sentence: `Tuesday (Berlin)`, `3rd`. */
const MAY_BE_A_DAY = new RegExp(
  String.raw`^[[*_ ]*(?:(?:${DAY_NAME}|${FIGURES})(?:${REMARK})|\d\d?(?:st|nd|rd|th)[\]*_:]*)$`,
  'iu',
);
/** `Sun was out` and `2.5 kg flour` only start like a day. */
const WORD_OR_AMOUNT =
  /^(?:(?:Sun|Sat) (?!morning|afternoon|evening|night)[a-z]+ [a-z]|\d+[./-]\d+ ?(?:[kmc]?[glm]|h|hours?|miles?|cups?|tb?sp|lbs?|oz)(?!\S))/;

/** Whether any line of the text starts with a day. */
export const hasDayLine = (text: string): boolean => DAY.test(text);

/** The date with which a line opens a journal's entry or a chat's session. */
export const dayIn: Opener = ({ start, text }) => {
  const day = DAY.exec(text)?.[0];
  if (!day) return MAY_BE_A_DAY.test(text.trimEnd()) && !WORD_OR_AMOUNT.test(text) ? 'unclear' : undefined;
  return AFTER_AN_ENTRYS_DAY.test(text.slice(day.length)) ? { start, text: day } : 'unclear';
};
