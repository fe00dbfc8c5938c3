import { logseqProperties } from './logseq.ts';
import { namesOf, type Properties } from './property-values.ts';

// Every repeat is bounded, which keeps the scan linear.
const KEY = /[\p{L}\p{N}\p{Extended_Pictographic}][\p{L}\p{N}\p{M}\p{Extended_Pictographic} _./-]{0,99}/u
  .source;
const EMPHASIS = '(?:\\*\\*|__|[*_])?';
/** `key:: value` as a whole line, in any list or quote. `std::string` in a sentence is none. */
const WHOLE_LINE = new RegExp(
  `^[ \\t>]{0,99}(?:(?:[-+*]|\\d{1,9}[.)])[ \\t]{1,9})?${EMPHASIS}(${KEY}?)${EMPHASIS}::${EMPHASIS}`,
  'u',
);
/** `[key:: value]` and `(key:: value)`, whose value may hold links. */
const BRACKETED = new RegExp(
  `(?<!\\[)\\[(${KEY})::((?:[^[\\]]|\\[\\[[^[\\]]{0,300}\\]\\]){0,500})\\](?!\\()|\\((${KEY})::((?:[^()]|\\([^()]{0,300}\\)){0,500})\\)`,
  'dgu',
);
const TASK = /^[ \t>]{0,99}(?:[-+*]|\d{1,9}[.)])[ \t]{1,9}\[.\]/u;
/** What Logseq notes on a block for its own use. */
export const BOOKKEEPING = /^(?:id|collapsed|heading|background-color|(?:logseq\.|ls-|hl-|query-|card-).*)$/;
const NUMBER = /^-?(?:0|[1-9]\d{0,14}|[1-9]\d{0,2}(?:,\d{3}){1,4})(?:\.\d+)?$/;
/** `49,90`, `1.234,5` and `0,125`, which Dataview would read as lists. `12,500` has a separator of thousands. */
const DECIMAL_COMMA = /^-?(?:0,\d+|[1-9]\d{0,14},\d\d?|[1-9]\d{0,2}(?:\.\d{3}){1,4},\d+)$/;
const LIST_ITEM = /#?\[\[[^[\]]+\]\]|"[^"]*"|#[^\s,#]+|-?\d+(?:\.\d+)?|true|false/g;
const MOST_FIELDS = 1000;
const MOST_CHARS = 4000;

/** One spelling for a property's name. Dataview also takes `due-date` for `Due Date`. */
export function propertyKey(name: string): string {
  return name.normalize().toLowerCase().replaceAll(/\s+/g, '-');
}

const isNumber = (text: string): boolean => NUMBER.test(text) || DECIMAL_COMMA.test(text);

function scalarIn(text: string): unknown {
  if (text === '') return null;
  if (NUMBER.test(text)) return Number(text.replaceAll(',', ''));
  if (DECIMAL_COMMA.test(text)) return Number(text.replaceAll('.', '').replace(',', '.'));
  if (/^(?:true|false)$/i.test(text)) return text.toLowerCase() === 'true';
  return text.replace(/^"([^"]*)"$|^#(\[\[[^[\]]+\]\])$/, '$1$2');
}

/** Several links, tags, numbers or quoted texts are a list. Other text stays whole, whatever commas it has. */
function valueIn(text: string): unknown {
  const numbers = text.split(/,\s+/);
  if (numbers.every(isNumber)) return numbers.length > 1 ? numbers.map(scalarIn) : scalarIn(text);
  const items = text.match(LIST_ITEM) ?? [];
  const gaps = text.split(LIST_ITEM);
  const isGap = (gap: string, at: number): boolean =>
    at === 0 || at === items.length
      ? gap === ''
      : /^\s*,\s*$/.test(gap) || (gap === ' ' && /^[#[]/.test(text));
  return items.length > 1 && gaps.every(isGap) ? items.map(scalarIn) : scalarIn(text);
}

/** `prose` is the line with its code blanked out. A task's fields are the task's, and not the page's. */
function fieldsInLine(line: string, prose: string): [name: string, value: string][] {
  if (TASK.test(prose)) return [];
  const bracketed = [...prose.matchAll(BRACKETED)].map((match): [string, string] => {
    const [start, end] = match.indices?.[2] ?? match.indices?.[4] ?? [];
    return [match[1] ?? match[3] ?? '', line.slice(start, end)];
  });
  const [lead, name] = WHOLE_LINE.exec(prose) ?? [];
  if (lead === undefined || name === undefined) return bracketed;
  const value = line.slice(lead.length);
  const isCode = /^[A-Za-z_~]/.test(value) && /[\s(<]|::/.test(name + value);
  return isCode ? bracketed : [[name, value], ...bracketed];
}

export function inlineFields(text: string, prose: string): [name: string, value: string][] {
  const fields: [string, string][] = [];
  for (let at = prose.indexOf('::'); at !== -1 && fields.length < MOST_FIELDS;) {
    const start = prose.lastIndexOf('\n', at) + 1;
    const lineEnd = prose.indexOf('\n', at);
    const end = Math.min(lineEnd === -1 ? prose.length : lineEnd, start + MOST_CHARS);
    fields.push(...fieldsInLine(text.slice(start, end), prose.slice(start, end)));
    at = lineEnd === -1 ? -1 : prose.indexOf('::', lineEnd);
  }
  return fields.filter(([name]) => !BOOKKEEPING.test(name));
}

/**
 * All of a page's properties as queries see them: those at its top, in YAML or Logseq's syntax, and then the
 * inline fields of its body. A field that is repeated is a list.
 */
export function typedProperties(
  text: string,
  bodyStart: number,
  head: Properties,
  prose: string,
): Properties {
  const typed = new Map<string, [name: string, value: unknown]>();
  for (const [name, value] of Object.entries(head)) {
    if (!typed.has(propertyKey(name))) typed.set(propertyKey(name), [name, value]);
  }
  for (const { key, value } of logseqProperties(text, bodyStart)) {
    if (head[key] === value && key !== 'title') typed.set(propertyKey(key), [key, valueIn(value)]);
  }
  const atTop = new Set(typed.keys());
  for (const [written, value] of inlineFields(text, prose)) {
    const key = propertyKey(written.trim());
    if (atTop.has(key)) continue;
    const [name = written.trim(), earlier] = typed.get(key) ?? [];
    typed.set(key, [name, typed.has(key) ? [earlier, valueIn(value.trim())].flat() : valueIn(value.trim())]);
  }
  for (const key of ['tags', 'aliases', 'alias']) {
    const [name, value] = typed.get(key) ?? [];
    if (name && typeof value === 'string') typed.set(key, [name, namesOf({ value }, 'value')]);
  }
  return Object.fromEntries(typed.values());
}
