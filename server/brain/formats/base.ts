// Obsidian Bases: https://help.obsidian.md/bases/syntax
import { parse } from 'yaml';
import { z } from 'zod';
import { KB } from '../../contract/limits.ts';
import { baseLinks, refolderBase, relinkBase } from './base-links.ts';
import { likelyReadings, utf8Text } from './decode.ts';
import { type Document, type Origin, plainDocument, type Retarget } from './format.ts';
import { hasPrivateMark } from './private-marks.ts';

/** The YAML parser's time grows faster than its input. */
const MOST_CHARS = 64 * KB;

/** Comments, and the keys at the top that are not a base's own, with their list items. */
const OWN_LINES = /(?<=^|\s)#.*|^\uFEFF?(?:private|visibility|tags?):.*(?:\s+- .*)*/gim;

export type Filter = string | { and?: Filter[]; or?: Filter[]; not?: Filter[] };

/** YAML reads `name: 2026` and `double: 2` as numbers. */
const Text = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const listOf = <Item extends z.ZodType>(item: Item) =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);

const Filter: z.ZodType<Filter> = z.lazy(() =>
  z.union([Text, z.strictObject({ and: listOf(Filter), or: listOf(Filter), not: listOf(Filter) })]),
);

/** Obsidian 1.9.0 wrote `column` for `property`. */
const Order = z
  .object({ property: Text.optional(), column: Text.optional(), direction: Text.optional() })
  .transform(({ property, column, direction }) => ({
    column: property ?? column ?? 'file.name',
    isDescending: direction?.toUpperCase() === 'DESC',
  }));

const View = z.object({
  name: Text.default(''),
  filters: Filter.nullish(),
  order: listOf(Text),
  sort: listOf(Order),
  groupBy: Order.nullish(),
  limit: z.number().nullish(),
});

const Base = z.object({
  filters: Filter.nullish(),
  formulas: z.record(z.string(), Text.nullable()).nullish(),
  properties: z.record(z.string(), z.object({ displayName: Text.optional() }).nullable()).nullish(),
  views: listOf(View).transform((views) => (views.length > 0 ? views : [View.parse({})])),
});

export type View = z.output<typeof View>;
export type Base = z.output<typeof Base>;
export type ParsedBase = { base: Base; problem: null } | { base: null; problem: string };

export function parseBase(yaml: string): ParsedBase {
  if (yaml.length > MOST_CHARS) return { base: null, problem: 'A base may be 64 KB at most.' };
  try {
    return { base: Base.parse(parse(yaml, { logLevel: 'error' }) ?? {}), problem: null };
  } catch (error) {
    const fault =
      error instanceof z.ZodError
        ? `${error.issues[0]?.path.join('.') || 'its top'} is not as Obsidian writes it`
        : String(error).split(/:?\n/, 1)[0];
    return { base: null, problem: `It is not a valid base: ${fault}.` };
  }
}

/** Its text is its definition. Its rows depend on who asks, so they are worked out at each read. */
export function read(bytes: Buffer, { path }: Origin): Document {
  const text = utf8Text(bytes);
  return {
    ...plainDocument(path, 'base', text),
    isVerbatim: true,
    // In a filter, `#private` and `private == true` speak of other pages.
    private: text.match(OWN_LINES)?.some(hasPrivateMark) ?? false,
    links: baseLinks(text.slice(0, MOST_CHARS)),
    problem: parseBase(text).problem,
  };
}

export function guessTargets(bytes: Buffer): string[] {
  return likelyReadings(bytes.subarray(0, MOST_CHARS))
    .flatMap(baseLinks)
    .map(({ target }) => target);
}

export function relink(text: string, retarget: Retarget): string {
  return text.length > MOST_CHARS ? text : relinkBase(text, retarget);
}

export function refolder(text: string, moved: (folder: string) => string | undefined): string {
  return text.length > MOST_CHARS ? text : refolderBase(text, moved);
}
