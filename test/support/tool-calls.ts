// Calls to every tool, made from the tool table's own schemas, so a new tool or parameter joins by itself.
import fc from 'fast-check';
import { z } from 'zod';
import { TOOLS } from '../../server/mcp/tools/index.ts';

const CALLS_PER_TOOL = 14;

export const WORDS = ['apple', 'river', 'stone', 'garden', 'lymphoma', 'Ann'];
export const OPEN = ['Ann', 'plan', 'Work/log', 'Work/list', 'daily/2027-01-01'];
export const HIDDEN = ['secret', 'near', 'secret 2', 'Vault/note', 'Vault/plan', 'Private/key', 'Work/Ann'];
export const ATTACHED = ['labs.pdf', 'scan.png'];
const NEW = ['fresh', 'Work/fresh', 'inbox/idea'];

export const oneOf = (values) => fc.constantFrom(...values);
export const words = fc.array(oneOf(WORDS), { minLength: 1, maxLength: 3 }).map((each) => each.join(' '));

const EXPRESSIONS = [
  'rating',
  'rating >= 5',
  'ratng > 1',
  'file.name',
  'file.links',
  'file.backlinks',
  'file.backlinks.length == 0',
  'file.unresolved',
  'file.embeds',
  'file.tags',
  'file.size',
  'file.properties',
  'file.hasLink("secret")',
  'file("secret").size',
  'link("near").asFile()',
];

/** By the parameter's name. Any other takes its values from its type. */
function valuesByName(writes) {
  // A write to the slug of a hidden page is refused where one to a free slug succeeds: see docs/security.md.
  const slugs = writes
    ? [...OPEN, ...NEW]
    : [...OPEN, ...HIDDEN, 'facts', 'labs.pdf', '[[secret#Notes]]', 'note', 'today'];
  return {
    'slug|slugs|id|name|entity|entities|template': writes
      ? oneOf([...slugs, 'Work/', 'Vault/', 'open.png', 'scan.png'])
      : oneOf([...slugs, 'Annie']),
    to: oneOf([...NEW, 'Work/', 'inbox', 'daily']),
    'path|storage_path': oneOf(writes ? ['new.png'] : [...ATTACHED, 'open.png', 'open.pdf']),
    folder: oneOf(['Work', 'Vault', 'Private', '']),
    'tag|from': oneOf(['topic', 'private', 'other']),
    'type|types': oneOf(['person', 'note', 'pdf']),
    property: oneOf(['rating', 'rating=7', 'private']),
    'where|fields|sort|group_by': oneOf(EXPRESSIONS),
    'section|heading': oneOf(['Notes', 'None']),
    'since|until|after|before|updated_after|due_after|due_before|done_after|done_before|date|due': oneOf([
      '2020-01-01',
      '2027-01-03',
    ]),
    'pattern|with': oneOf(['a', 'topic', 'Notes', 'secret']),
    ttl: oneOf(['2099-01-01']),
    source_id: oneOf(['default']),
    content_base64: oneOf(['AAAA']),
    'offset|limit': fc.integer({ min: 1, max: 4 }),
    'budget_tokens|snippet_chars': oneOf([40, 400]),
  };
}

function valueOf(schema, name, byName) {
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return fc.oneof(...choices.map((each) => valueOf(each, name, byName)));
  if (schema.enum) return oneOf(schema.enum);
  if (schema.type === 'array')
    return fc.array(valueOf(schema.items ?? {}, name, byName), { minLength: 1, maxLength: 2 });
  if (schema.type === 'boolean') return fc.boolean();
  if (schema.type === 'object') return inputOf(schema, byName);
  const [, named] = Object.entries(byName).find(([names]) => names.split('|').includes(name)) ?? [];
  return named ?? (schema.type === 'number' || schema.type === 'integer' ? fc.nat(3) : words);
}

/** With what is required and two more parameters at most, so that most calls are not refused. */
function inputOf({ properties = { rating: { type: 'number' } }, required = [] }, byName) {
  const optional = Object.keys(properties).filter((name) => !required.includes(name));
  return fc
    .subarray(optional, { minLength: Math.min(1, optional.length), maxLength: Math.min(2, optional.length) })
    .chain((chosen) =>
      fc.record(
        Object.fromEntries(
          [...required, ...chosen].map((name) => [name, valueOf(properties[name], name, byName)]),
        ),
      ),
    );
}

/** Chance seldom makes a call to these that works. */
const SURE_INPUTS = {
  put_page: [{ slug: 'made', content: 'apple' }],
  delete_page: [{ slug: 'made' }],
  restore_page: [{ slug: 'made' }],
};

export const NOTES_TOOLS = TOOLS.filter((tool) => !tool.account);
export const callsTo = (tools) =>
  fc
    .tuple(
      ...tools.map((tool) => {
        const schema = z.toJSONSchema(tool.input, { io: 'input', unrepresentable: 'any' });
        const input = inputOf(schema, valuesByName(tool.scope === 'write'));
        return fc
          .array(input, { minLength: CALLS_PER_TOOL, maxLength: CALLS_PER_TOOL })
          .map((inputs) => [...(SURE_INPUTS[tool.name] ?? []), ...inputs].map((each) => [tool.name, each]));
      }),
    )
    .map((calls) => calls.flat());
