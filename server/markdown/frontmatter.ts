import { isMap, parseDocument, type Scalar, visit, type YAMLMap } from 'yaml';
import { KB } from '../contract/limits.ts';
import { type FrontmatterPlace, locateFrontmatter } from './frontmatter-place.ts';
import { lineNumberAt } from './lines.ts';

export interface Frontmatter extends FrontmatterPlace {
  /** Its offsets count from `start`. Null when the YAML is empty or invalid. */
  map: YAMLMap.Parsed | null;
  properties: Record<string, unknown>;
  /** `line` counts from the top of the page. */
  fault: { line: number; reason: string } | null;
}

/** The YAML parser's time grows faster than its input. */
const MAX_YAML_CHARS = 64 * KB;

/** An edit and its checks read the same frontmatter several times in a row. */
let latest: { head: string; frontmatter: Frontmatter } | undefined;

/** The result may be shared, so it must not be changed. */
export function readFrontmatter(text: string): Frontmatter | null {
  const place = locateFrontmatter(text);
  if (!place) return null;
  const head = text.slice(0, place.bodyStart);
  if (latest?.head !== head) latest = { head, frontmatter: parseAt(head, place) };
  return latest.frontmatter;
}

/** A postcode, a phone number or a long id is text where a number would lose its `0`, its `+` or its last digits. */
function keepDigits(scalar: Scalar): void {
  const { source = '', value } = scalar;
  if (/^\+?\d{5,}$/.test(source) && String(value) !== source) scalar.value = source;
}

function parseAt(text: string, place: FrontmatterPlace): Frontmatter {
  const yaml = text.slice(place.start, place.end).replaceAll(/\r(?!\n)/g, '\n');
  const invalid = (offset: number, reason: string): Frontmatter => {
    const line = lineNumberAt(text, place.start + offset);
    return { ...place, map: null, properties: {}, fault: { line, reason } };
  };
  if (yaml.length > MAX_YAML_CHARS) return invalid(0, 'Frontmatter may be 64 KB at most');
  try {
    const document = parseDocument(yaml, { prettyErrors: false, logLevel: 'error', merge: true });
    const [error] = document.errors;
    if (error) return invalid(error.pos[0], error.message);
    const map = document.contents;
    if (map === null) return { ...place, map, properties: {}, fault: null };
    if (!isMap(map)) return invalid(map.range[0], 'Expected "name: value"');
    visit(map, { Scalar: (_, scalar) => keepDigits(scalar) });
    const properties = JSON.parse(JSON.stringify(document.toJS())) as Record<string, unknown>;
    return { ...place, map, properties, fault: null };
  } catch {
    return invalid(0, 'Its aliases or nesting cannot be expanded');
  }
}
