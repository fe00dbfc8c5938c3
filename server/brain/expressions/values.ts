import type { RE2JS } from 're2js';

/** A moment by the owner's clock. A plain day has no time. */
export interface DateValue {
  type: 'date';
  ms: number;
  hasTime: boolean;
}

/** Months and days are kept apart, since their length depends on the date that they are added to. */
export interface Duration {
  type: 'duration';
  months: number;
  days: number;
  ms: number;
}

export interface FileValue {
  type: 'file';
  id: number;
}

export interface Link {
  type: 'link';
  /** Without anchor or label. */
  target: string;
  /** The file that holds it, from which its target is looked for. */
  from: number;
  /** All that stands between its brackets. It is a function because a link in the body must be read from the disk. */
  written: () => string;
  /** The file that it leads to, or null for none. Left out when the target has yet to be looked for. */
  to?: number | null;
}

export interface Tag {
  type: 'tag';
  /** Without the `#`. */
  name: string;
}

export interface Pattern {
  type: 'regexp';
  written: string;
  compiled: RE2JS;
  isGlobal: boolean;
}

export interface ObjectValue {
  type: 'object';
  entries: Map<string, Value>;
}

/** The types of Obsidian's Bases. Its icons, images and HTML are plain text here. */
export interface ValueOf {
  null: null;
  boolean: boolean;
  number: number;
  string: string;
  list: Value[];
  date: DateValue;
  duration: Duration;
  file: FileValue;
  link: Link;
  tag: Tag;
  regexp: Pattern;
  object: ObjectValue;
}

export type TypeName = keyof ValueOf;
type Compound = DateValue | Duration | FileValue | Link | Tag | Pattern | ObjectValue;
export type Value = null | boolean | number | string | Value[] | Compound;

export function typeOf(value: Value): TypeName {
  if (value === null) return 'null';
  if (typeof value !== 'object') return typeof value as 'boolean' | 'number' | 'string';
  return Array.isArray(value) ? 'list' : value.type;
}

export function is<Name extends TypeName>(type: Name, value: Value): value is ValueOf[Name] {
  return typeOf(value) === type;
}

export function listOf(value: Value): Value[] {
  if (value === null) return [];
  return Array.isArray(value) ? value : [value];
}

/** As `values.flat()`, which is slow even when there is nothing to flatten. */
export function flattened(values: Value[]): Value[] {
  return values.some(Array.isArray) ? values.flat() : values;
}

export function isEmpty(value: Value): boolean {
  if (is('object', value)) return value.entries.size === 0;
  return value === null || value === '' || (Array.isArray(value) && value.length === 0);
}

export function isTruthy(value: Value): boolean {
  return typeof value === 'object' ? !isEmpty(value) : Boolean(value);
}

export const fileValue = (id: number): FileValue => ({ type: 'file', id });

/** Reads `Page#Heading|label`, with or without its brackets. */
export function linkValue(text: string, from: number): Link {
  if (!/[[|#]/.test(text)) return { type: 'link', target: text.trim(), from, written: () => text };
  const written = text.replace(/^!?\[\[(.*)\]\]$/s, '$1');
  const [target = ''] = written.split(/\\?\||#(?!$|\|)/, 1);
  return { type: 'link', target: target.trim(), from, written: () => written };
}

export const tagValue = (text: string): Tag => ({ type: 'tag', name: text.replace(/^#/, '') });
