import type { z } from 'zod';
import { AppError, parseInput } from '../contract/errors.ts';
import { inputSchemaOf, type Schema } from './listing.ts';
import type { Tool } from './tool.ts';

const RANKING = [
  'mode',
  'expand',
  'detail',
  'recency',
  'salience',
  'adaptive_return',
  'autocut',
  'relational',
];

/** GBrain's parameters that tune machinery which Brainstem lacks. Without them the answer is as right. */
const WITHOUT_EFFECT: Record<string, string[]> = {
  search: RANKING,
  query: RANKING,
  // `force` never stands in for a revision: a page that exists is refused for the lack of one.
  put_page: ['source_kind', 'source_uri', 'ingested_via', 'force'],
  // A page that is there reads the same, and a deleted one is refused as missing.
  get_page: ['include_deleted'],
  recall: ['session_id', 'include_pending'],
  context_pack: ['session_id', 'include_private'],
  delta: ['include_private'],
  sync_brain: ['full', 'no_pull', 'no_embed'],
};

/** No tool does these unless it has the parameter, so `false` asks for what happens anyway. */
const ALWAYS_OFF = new Set(['dry_run', 'private', 'append', 'include_deleted', 'supersessions']);

/** What other note tools call a parameter, and its name here. */
const OTHER_NAMES = new Map([
  ['path', 'slug'],
  ['page', 'slug'],
  ['id', 'slug'],
  ['slug', 'id'],
  ['query', 'pattern'],
  ['content', 'text'],
  ['text', 'content'],
  ['old_string', 'old_text'],
  ['new_string', 'new_text'],
]);

const MOST_NAMED = 5;
const NAME_CHARS = 60;

type Fields = Record<string, unknown>;

/** An argument that is no parameter. `path` is that of the object which held it, such as `edits.` */
interface Stray {
  path: string;
  name: string;
  owner: Schema;
}

const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function choicesOf(schema: Schema): Schema[] {
  return (schema.anyOf ?? schema.oneOf)?.flatMap(choicesOf) ?? [schema];
}

function choiceFor(schema: Schema, ...types: string[]): Schema | undefined {
  return choicesOf(schema).find(({ type }) => [type].flat().some((one) => one && types.includes(one)));
}

function parsedJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** What a text stands for, where the schema leaves no doubt: `"5"`, `"true"`, `"[…]"`, `"Done"` for `done`. */
function fromText(text: string, schema: Schema): unknown {
  const takesAnything = choicesOf(schema).some(({ type }) => type === undefined);
  if (schema.type === 'string' && !schema.enum) return text;
  const json = parsedJson(text);
  // Only a list of texts, since `[[2024]]` is a link and `[1]` a footnote.
  if (takesAnything)
    return Array.isArray(json) && json.every((item) => typeof item === 'string') ? json : text;
  if (Array.isArray(json) && !json.some(Array.isArray) && choiceFor(schema, 'array')) return json;
  if (isFields(json) && choiceFor(schema, 'object', 'array')) return json;
  if (schema.type === 'object' && schema.required?.join() === 'text') return { text };

  const word = text.trim().toLowerCase();
  const asText = choiceFor(schema, 'string');
  if (asText) return asText.enum?.includes(word) ? word : text;
  if (typeof json === 'number' && choiceFor(schema, 'number', 'integer')) return json;
  return choiceFor(schema, 'boolean') && ['true', 'false'].includes(word) ? word === 'true' : text;
}

/** Such as `{pattern: "", with: "", regex: false}`. */
function isBlankForm(value: unknown, { properties = {} }: Schema): boolean {
  const isBlank = ([name, each]: [string, unknown]): boolean =>
    Object.hasOwn(properties, name) && (each === '' || each === null || typeof each === 'boolean');
  return isFields(value) && Object.entries(value).every(isBlank);
}

/** Models send null, an empty text or an object of those for a parameter that they mean to leave out. */
function isLeftOut(name: string, value: unknown, owner: Schema): boolean {
  const schema = owner.properties?.[name];
  if (!schema) return value === null || value === '' || (value === false && ALWAYS_OFF.has(name));
  if (choiceFor(schema, 'null')) return false;
  if (isBlankForm(value, schema)) return !owner.required?.includes(name);
  // `.min(0)` says that an empty text means something.
  return value === null || (value === '' && !owner.required?.includes(name) && schema.minLength !== 0);
}

function nameMeant(name: string, given: Fields, properties: Fields): string {
  const meant = OTHER_NAMES.get(name);
  if (!meant || Object.hasOwn(properties, name) || !Object.hasOwn(properties, meant)) return name;
  const rivals = Object.keys(given).filter((each) => each === meant || OTHER_NAMES.get(each) === meant);
  return rivals.length === 1 ? meant : name;
}

function decodeFields(given: Fields, schema: Schema, path: string, unknown: Stray[]): Fields {
  const { properties, additionalProperties: free } = schema;
  const entries = Object.entries(given);
  if (!properties) {
    const each = typeof free === 'object' ? free : {};
    return Object.fromEntries(entries.map(([name, value]) => [name, decode(value, each, path, unknown)]));
  }
  const decoded = entries
    .filter(([name, value]) => !isLeftOut(name, value, schema))
    .map(([written, value]) => {
      const name = nameMeant(written, given, properties);
      const field = Object.hasOwn(properties, name) ? properties[name] : undefined;
      if (!field) unknown.push({ path, name: name.slice(0, NAME_CHARS), owner: schema });
      return [name, field ? decode(value, field, `${path}${name}.`, unknown) : value];
    });
  return Object.fromEntries(decoded);
}

/** The value as its schema wants it, if it can mean only that. The names that the schema lacks go to `unknown`. */
function decode(given: unknown, schema: Schema, path: string, unknown: Stray[]): unknown {
  const isListForOne = Array.isArray(given) && given.length === 1 && schema.type === 'string';
  const one: unknown = isListForOne ? given[0] : given;
  const value = typeof one === 'string' ? fromText(one, schema) : one;
  const asFields = choiceFor(schema, 'object');
  if (asFields && isFields(value)) return decodeFields(value, asFields, path, unknown);
  const asList = choiceFor(schema, 'array');
  if (asList && (Array.isArray(value) || schema === asList))
    return [value].flat().map((item) => decode(item, asList.items ?? {}, path, unknown));
  return typeof value === 'number' && schema.type === 'string' ? String(value) : value;
}

function parametersBeside({ path, owner }: Stray): string {
  const known = Object.keys(owner.properties ?? {}).map((name) => path + name);
  return known.length > 0 ? `Its parameters are ${known.join(', ')}.` : 'It takes no parameters.';
}

function unknownArguments(tool: Tool, strays: [Stray, ...Stray[]], fault?: string): AppError {
  const names = strays.map(({ path, name }) => path + name);
  const named = `${names.slice(0, MOST_NAMED).join(', ')}: not a parameter of ${tool.name}, so nothing was done`;
  return new AppError(
    'invalid_params',
    fault ? `${named}. ${fault}` : `${named}.`,
    parametersBeside(strays[0]),
  );
}

/** A tool's input from the arguments as models send them. Each is honoured, or refused by name. */
export function parseArguments(tool: Tool, given: unknown): z.output<Tool['input']> {
  const unknown: Stray[] = [];
  const decoded = decodeFields(isFields(given) ? given : {}, inputSchemaOf(tool), '', unknown);
  const [refused, ...others] = unknown.filter(
    ({ path, name }) => !WITHOUT_EFFECT[tool.name]?.includes(path + name),
  );
  if (!refused) return parseInput(tool.input, decoded);
  // The tool's own schema may know what to do instead.
  const fault = tool.input.safeParse(decoded).error?.issues.find(({ code }) => code === 'custom');
  throw unknownArguments(tool, [refused, ...others], fault && `${fault.path.join('.')}: ${fault.message}`);
}
