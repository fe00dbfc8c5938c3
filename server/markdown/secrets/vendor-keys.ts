// Keys and tokens that their vendor gives a shape of their own.
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { Range } from '../parsed-page.ts';
import { matchAt, type Secret } from './secret.ts';

/**
 * With `filter-comments`, a comment in a page would turn masking off, and `gcp` opens files. The others report
 * more than the secret itself, and rules of our own find what they do.
 */
const UNUSED_RULES = /-(?:filter-comments|gcp|aws|basicauth|database-connection-string|privatekey)$/;

/** The shapes that secretlint lacks, and its commonest ones at any length, since vendors change those. */
const FURTHER_SHAPES = [
  /(?:sk|rk|glpat|whsec|gh[pousr]|github_pat|xox[a-z]|tskey|xai|pplx|r8|do[opr]_v1|pypi|sbp|nfp|sq0[a-z]{3}|GOCSPX|xkeysib|PMAK|sntry[su]|cf[ua]t)[-_](?=[\w-]{0,60}[A-Z\d])(?=[\w-]{0,60}[^\W_]{12})[\w-]{20,}/,
  /(?:AKIA|ASIA)[A-Z\d]{16}\b/,
  /AIza[\w-]{35}/,
  /ya29\.[\w.-]{30,}/,
  /(?:SK|key-)[\da-f]{32}\b/,
  /[\da-f]{32}-us\d\d?\b/,
  /secret_[^\W_]{43}/,
  /pat[^\W_]{14}\.[\da-f]{64}/,
  /SG\.[\w-]{22}\.[\w-]{43}/,
  /(?:bot)?\d{8,10}:AA[\w-]{33}/,
  /[MNO][\w-]{23,27}\.[\w-]{6}\.(?=[\w-]{0,30}\d)[\w-]{27,40}/,
  /(?<=discord(?:app)?\.com\/api\/webhooks\/\d{15,22}\/)[\w-]{60,}/,
  /eyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]{10,}/,
  /AGE-SECRET-KEY-1[A-Z\d]{50,}/,
  /[xyz]prv[^\W_]{100,}/,
];
const FURTHER = new RegExp(`(?<![\\w-])(?:${FURTHER_SHAPES.map(({ source }) => source).join('|')})`, 'g');

/** Every shape has such a run. Few other words do, so the rules see very little of a page. */
const RUN_CHARS = 20;
const IS_IN_RUN = Uint8Array.from({ length: 128 }, (_, code) =>
  Number(/[\w-]/.test(String.fromCharCode(code))),
);
const WORD_AROUND = /(?<=([\w./:+=-]*))[\w./:+=-]*/y;
const MAY_BE_KEY = /\d\D{0,9}\d|glpat|[a-z][A-Z]{2}[a-z]{1,2}[A-Z]|A[KS]IA|AIza|[_-][^\W_]{20}/;

/** Reads each stretch from its end, so that most characters are never looked at. */
function nextLongRun(text: string, from: number): number {
  for (let start = from; start + RUN_CHARS <= text.length;) {
    let at = start + RUN_CHARS;
    while (at > start && IS_IN_RUN[text.charCodeAt(at - 1)] === 1) at--;
    if (at === start) return start;
    start = at;
  }
  return -1;
}

let reported: Range[] = [];
// Secretlint's own runner is asynchronous, though its rules are not. This is all that they ask of it.
const context = {
  createTranslator: () => () => ({}),
  report: ({ range: [start, end] }: { range: [number, number] }) => reported.push({ start, end }),
};
const scanners = rules
  .filter(({ meta }) => !UNUSED_RULES.test(meta.id))
  .map((rule) => rule.create(context as never, {}));

function keysIn(word: string): Range[] {
  reported = Array.from(word.matchAll(FURTHER), ({ index, 0: key }) => ({
    start: index,
    end: index + key.length,
  }));
  for (const scanner of scanners) void scanner.file?.({ content: word, filePath: '' } as never);
  return reported;
}

export function* vendorKeys(text: string): Generator<Secret> {
  for (let run = nextLongRun(text, 0); run !== -1;) {
    const [after = '', before = ''] = matchAt(WORD_AROUND, text, run) ?? [];
    const [word, at] = [before + after, run - before.length];
    for (const { start, end } of MAY_BE_KEY.test(word) ? keysIn(word) : [])
      yield { start: at + start, end: at + end, kind: 'key' };
    run = nextLongRun(text, at + word.length);
  }
}
