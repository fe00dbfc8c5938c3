import type { Properties } from './property-values.ts';

const LINE = /^(?:([a-z][\w-]{0,99}):| {2}-)(?: (.+))?$/i;
const WORDS = /^(?:\p{L}|\d{4}-\d\d-\d\d)(?:[^\s\p{C}:#]| (?=[^\s#])|:(?=\S))*$/u;
const QUOTED = /^"([^"\\\p{C}]*)"$/u;
const LISTED_WORDS = /^\p{L}(?:[\p{L}\p{N}_/-]| (?=[\p{L}\p{N}]))*$/u;
const NOT_TEXT = /^(?:true|false|null)$/i;
const MAX_CHARS = 4096;

/**
 * Most frontmatter is only `name: words` lines and lists of words, which this reads several times faster
 * than the YAML parser, with the same result. It gives null for anything else.
 */
export function readPlainYaml(yaml: string): Properties | null {
  if (yaml.length > MAX_CHARS) return null;
  const properties: Properties = {};
  let listKey: string | null = null;
  for (const line of yaml.split(/\r?\n/).slice(0, -1)) {
    const [whole, key, written] = LINE.exec(line) ?? [];
    const value = written === undefined ? null : (listOf(written) ?? textOf(written));
    if (whole === undefined || value === undefined) return null;
    if (key !== undefined) {
      if (key in properties || NOT_TEXT.test(key)) return null;
      properties[key] = value;
      listKey = value === null ? key : null;
    } else if (listKey === null) return null;
    else ((properties[listKey] ??= []) as unknown[]).push(value);
  }
  return yaml.endsWith('\n') ? properties : null;
}

/** Such as `[work, big plans]`. */
function listOf(written: string): string[] | undefined {
  if (!written.startsWith('[') || !written.endsWith(']')) return undefined;
  const items = written === '[]' ? [] : written.slice(1, -1).split(/, ?/);
  return items.every((item) => LISTED_WORDS.test(item) && !NOT_TEXT.test(item)) ? items : undefined;
}

function textOf(written: string): string | undefined {
  return WORDS.test(written) && !NOT_TEXT.test(written) ? written : QUOTED.exec(written)?.[1];
}
