// Secrets that need no label, because of how they look.
import { matchAt, type Secret } from './secret.ts';
import { isPlaceholder } from './values.ts';
import { WRAP } from './wraps.ts';

const KEY_BORDER = /-{4,5} ?(BEGIN|END) [A-Z\d ]{0,20}PRIVATE KEY(?: BLOCK)? ?-{4,5}/g;
const KEY_OPENING = /^[^]{0,200}?[A-Za-z\d+/]{20}/;
const KEY_LINES = /^(?:(?:[\s>]|\\n){1,20}[A-Za-z\d+/=]{20,})+/;

/** With their first and last lines. A key that was pasted without its last line ends where its Base64 does. */
export function* privateKeys(text: string): Generator<Secret> {
  const borders = text.includes('PRIVATE KEY') ? [...text.matchAll(KEY_BORDER)] : [];
  for (const [at, { index: start, 0: border, 1: side }] of borders.entries()) {
    const next = borders[at + 1];
    const body = text.slice(start + border.length, next?.index);
    if (side !== 'BEGIN' || !KEY_OPENING.test(body)) continue;
    const length = next?.[1] === 'END' ? body.length + next[0].length : KEY_LINES.exec(body)?.[0].length;
    if (length) yield { start, end: start + border.length + length, kind: 'private key' };
  }
}

/** `scheme://user:password@host`, and curl's `-u user:password`. A port, as in `host:80/@ann`, is no password. */
const LOGIN =
  /(:\/\/[^\s:/?#"'<>[\]]{0,100}:)(?!\d{1,5}[/?#])([^\s"'<>`/]{1,200})(?=@[\w[])|( (?:-u|--user) ["']?[\w.@-]{1,100}:)(?![/\\])([^\s"'`]{6,200})/g;

export function* passwordsInUrls(text: string): Generator<Secret> {
  for (const match of text.matchAll(LOGIN)) {
    const [user = '', password = ''] = match.slice(1).filter(Boolean);
    const start = match.index + user.length;
    if (!isPlaceholder(password)) yield { start, end: start + password.length, kind: 'password' };
  }
}

const CARD_GAP = String.raw`(?:-?${WRAP}|[ \u00a0.-])`;
/** As cards print them, or with no gaps. Not the digits of a fraction, an id or an address. */
const CARD = new RegExp(
  String.raw`(?<![\w/+-]|\d[.,])[2-6]\d{3}(?:\d{10,12}|(?:${CARD_GAP}\d{4}){3}|${CARD_GAP}\d{6}${CARD_GAP}\d{4,5})(?![\w/-]|[.,]\d)`,
  'g',
);
/** Visa, Mastercard, American Express, Diners, JCB, Discover and UnionPay, each at its own length. */
const ISSUED = /^(?:(?:4\d|5[1-5]|2[2-7]|35|6[0245])\d{14}|3[47]\d{13}|3[068]\d{12})$/;

/** The check digit of ISO/IEC 7812. */
function passesLuhn(digits: string): boolean {
  const values = Array.from(digits, Number).reverse();
  const weighted = values.map((value, at) => (at % 2 === 0 ? value : value * 2 - (value > 4 ? 9 : 0)));
  return weighted.reduce((a, b) => a + b) % 10 === 0;
}

/** Its gaps are all alike, but for one wrap. With more, it is a column of numbers. */
function isOneNumber(written: string): boolean {
  const gaps = written.match(/\D+/g) ?? [];
  const onLine = gaps.filter((gap) => !/[\r\n]/.test(gap));
  return new Set(onLine).size <= 1 && gaps.length - onLine.length <= 1;
}

export function* cardNumbers(text: string): Generator<Secret> {
  // Matches may overlap, since a year can stand before a card's number.
  for (let match = matchAt(CARD, text, 0); match; match = matchAt(CARD, text, match.index + 1)) {
    const digits = match[0].replaceAll(/\D/g, '');
    if (ISSUED.test(digits) && isOneNumber(match[0]) && passesLuhn(digits))
      yield { start: match.index, end: match.index + match[0].length, kind: 'card number' };
  }
}
