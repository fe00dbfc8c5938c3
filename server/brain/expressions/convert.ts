import type { Run } from './run.ts';
import { dateText, durationText, lengthMs, parseDate } from './time.ts';
import { is, type Link, linkValue, type Value } from './values.ts';

const WIKILINK = /^\[\[[^[\]]+\]\]$/;
const NUMBER = /^\s*[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?\s*$/i;
/** Writing out a date costs as much as this many plain steps. */
export const DATE_STEPS = 20;

/** A property's stored JSON as a value. Text that is a date or a wikilink becomes one, as in Obsidian. */
export function fromJson(json: unknown, file: number): Value {
  if (typeof json === 'string')
    return WIKILINK.test(json) ? linkValue(json, file) : (parseDate(json) ?? json);
  if (Array.isArray(json)) return json.map((item) => fromJson(item, file));
  if (typeof json !== 'object' || json === null) return json as number | boolean | null;
  const entries = Object.entries(json).map(([key, item]) => [key, fromJson(item, file)] as const);
  return { type: 'object', entries: new Map(entries) };
}

/** A duration is its milliseconds, a file its path, and a link or date its text. */
export function toJson(value: Value, run: Run): unknown {
  run.spend(1);
  if (typeof value === 'number') return Number.isFinite(value) ? value : null;
  if (value === null || typeof value === 'boolean') return value;
  if (Array.isArray(value)) return value.map((item) => toJson(item, run));
  if (is('duration', value)) return lengthMs(value);
  if (!is('object', value)) return textOf(value, run);
  return Object.fromEntries([...value.entries].map(([key, item]) => [key, toJson(item, run)]));
}

function linkText(link: Link, run: Run): string {
  const to = run.drawnOn && run.resolve(link);
  if (to !== undefined) run.drawnOn?.add(to);
  return `[[${link.written()}]]`;
}

function written(value: Value, run: Run): string {
  if (value === null) return '';
  if (typeof value !== 'object') return String(value);
  if (Array.isArray(value)) return value.map((item) => textOf(item, run)).join(', ');
  if (value.type === 'date' || value.type === 'duration') run.spend(DATE_STEPS);
  switch (value.type) {
    case 'date':
      return dateText(value);
    case 'duration':
      return durationText(value);
    case 'file':
      return run.nameOf(value.id, 'path');
    case 'link':
      return linkText(value, run);
    case 'tag':
      return value.name;
    case 'regexp':
      return value.written;
    case 'object':
      return JSON.stringify(toJson(value, run));
  }
}

export function textOf(value: Value, run: Run): string {
  const text = written(value, run);
  run.spendOnText(text.length + 1);
  return text;
}

/** Null for a value that stands for no number. */
export function numberOf(value: Value): number | null {
  if (typeof value === 'number') return value;
  if (typeof value === 'string') return NUMBER.test(value) ? Number(value) : null;
  if (typeof value === 'boolean') return Number(value);
  if (is('date', value)) return value.ms;
  return is('duration', value) ? lengthMs(value) : null;
}

export function linkToFile(id: number, run: Run, label?: () => string): Link {
  const path = run.vault.fact(id, 'path');
  const written = (): string => (label ? `${path}|${label()}` : path);
  return { type: 'link', target: path, from: id, to: id, written };
}

/** The file that a file, a link or a path stands for. */
export function fileIn(value: Value, run: Run): number | undefined {
  if (is('file', value)) return value.id;
  const link = typeof value === 'string' ? linkValue(value, run.self ?? run.row) : value;
  return is('link', link) ? run.resolve(link) : undefined;
}

/** Spends a step on each item of a new list, at every depth, which bounds how large and deep lists can grow. */
export function weigh<Weighed extends Value>(value: Weighed, run: Run): Weighed {
  run.spend(1);
  if (Array.isArray(value)) for (const item of value) weigh(item, run);
  return value;
}
