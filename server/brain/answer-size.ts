import { LIMITS } from '../contract/limits.ts';

/** What a list or a text may take of an answer. The rest is for the fields around it. */
export const BODY_BYTES = LIMITS.answerBytes - 4000;

const UNESCAPED = /^[ !#-[\]-~]{0,1000}$/;

/** The size of a value as clients count it, in which a quote or a line ending takes two bytes. */
export function jsonBytes(value: unknown): number {
  if (typeof value === 'string' && UNESCAPED.test(value)) return value.length + '""'.length;
  return Buffer.byteLength(JSON.stringify(value) ?? '');
}

/** JSON spends at most so much on one character, as in `\u0000`. */
const MOST_CHAR_BYTES = 6;

/** It measures only a text whose length leaves a doubt. */
export function fits(text: string, bytes: number): boolean {
  if (text.length > bytes) return false;
  return (text.length + 1) * MOST_CHAR_BYTES <= bytes || jsonBytes(text) <= bytes;
}

const withComma = (row: unknown): number => jsonBytes(row) + 1;

/** The first rows that fit, and never fewer than `least`. */
export function fitting<Row>(rows: Row[], bytes = BODY_BYTES, least = 1, sizeOf = withComma): Row[] {
  let room = bytes;
  for (const [count, row] of rows.entries()) {
    room -= sizeOf(row);
    if (room < 0) return rows.slice(0, Math.max(count, least));
  }
  return rows;
}

/** As much of the text's start as fits. It never ends in half a character. */
export function cutText(text: string, bytes = BODY_BYTES): string {
  if (fits(text, bytes)) return text;
  const most = text.slice(0, Math.max(0, bytes));
  let [short, tooLong] = [0, most.length];
  while (tooLong - short > 1) {
    const length = Math.floor((short + tooLong) / 2);
    if (fits(most.slice(0, length), bytes)) short = length;
    else tooLong = length;
  }
  return most.slice(0, short).replace(/[\ud800-\udbff]$/, '');
}

const CUT = ' [cut short] ';
/** A text's end may close a frame that its start opened. */
const END_CHARS = 50;
const SMALL_BYTES = 500;

/** The most that each part may keep if all are to fit. Small parts stay whole, and the large share the rest. */
export function evenShare(sizes: number[], bytes: number): number {
  let room = bytes;
  for (const [count, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(room / (sizes.length - count));
    if (size > share) return share;
    room -= size;
  }
  return bytes;
}

/** Any JSON value cut down to a size: lists lose their last rows, and texts their later part. */
export function shrunk(value: unknown, bytes: number): unknown {
  if (jsonBytes(value) <= bytes) return value;
  if (typeof value === 'string') {
    const end = CUT + value.slice(-END_CHARS).toWellFormed();
    const room = bytes - jsonBytes(end);
    return room > 0 ? cutText(value, room) + end : cutText(value, bytes);
  }
  if (Array.isArray(value)) {
    const rows = fitting(value, bytes - 1, 0);
    return rows.length > 0 || bytes < SMALL_BYTES ? rows : [shrunk(value[0], bytes - 2)];
  }
  if (typeof value !== 'object' || value === null) return value;
  const keys = fitting(Object.keys(value), bytes / 4, 0);
  const fields = Object.entries(value).slice(0, keys.length);
  const share = evenShare(
    fields.map(([, field]) => jsonBytes(field)),
    bytes - jsonBytes(keys) - keys.length,
  );
  return Object.fromEntries(fields.map(([key, field]) => [key, shrunk(field, share)]));
}
