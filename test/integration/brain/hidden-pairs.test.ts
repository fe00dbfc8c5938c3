// Two vaults that differ only in what is hidden or withheld must give a client the same answer to everything.
// The calls are made from the tool table's own schemas, so a new tool or parameter joins by itself.
import { readdirSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { MARKER } from '../../../server/markdown/secrets/secret.ts';
import { TOOLS } from '../../../server/mcp/tools/index.ts';
import { startApp } from '../../support/brain.ts';
import { localAgent } from '../../support/local-agent.ts';
import { factRow, factsTable } from '../../support/pages.ts';
import { pdfSaying } from '../../support/pdf.ts';
import { samplesOf } from '../../support/secrets.ts';

const RUNS = Number(process.env.BRAINSTEM_TEST_RUNS ?? 3);
const CALLS_PER_TOOL = 14;

const WORDS = ['apple', 'river', 'stone', 'garden', 'lymphoma', 'Ann'];
const OPEN = ['Ann', 'plan', 'Work/log', 'Work/list', 'daily/2027-01-01'];
const HIDDEN = ['secret', 'near', 'secret 2', 'Vault/note', 'Vault/plan', 'Private/key', 'Work/Ann'];
const ATTACHED = ['labs.pdf', 'scan.png'];
const NEW = ['fresh', 'Work/fresh', 'inbox/idea'];

const oneOf = (values) => fc.constantFrom(...values);
const words = fc.array(oneOf(WORDS), { minLength: 1, maxLength: 3 }).map((each) => each.join(' '));
const link = oneOf([...OPEN, ...HIDDEN, ...ATTACHED, 'nowhere']);
const line = fc.oneof(
  words,
  link.map((name) => `See [[${name}]]`),
  link.map((name) => `![[${name}]]`),
  oneOf(['#topic', '#topic/part', '#other', '## Notes', 'rating:: 7', 'A block ^block']),
  words.map((text) => `- [ ] ${text} 📅 2027-01-03`),
);
const head = fc
  .record(
    { type: oneOf(['person', 'note']), rating: fc.nat(9), aliases: oneOf(['[Annie]', '[]']) },
    { requiredKeys: [] },
  )
  .map((properties) => Object.entries(properties).map(([key, value]) => `${key}: ${value}\n`))
  .map((lines) => `---\n${lines.join('')}---\n`);
const page = fc
  .tuple(head, fc.array(line, { minLength: 2, maxLength: 7 }))
  .map(([top, lines]) => `${top}${lines.join('\n\n')}\n`);
const pages = (count) => fc.array(page, { minLength: count, maxLength: count });

/** Words of its own, so that no open page is a copy of a hidden one. */
const ownText = (name) => Array.from({ length: 40 }, (_, at) => `${name.replace(/\W/g, '')}${at}`).join(' ');

function openFiles(texts, secret) {
  const facts = factsTable(factRow(1, 'Likes the apple garden'), factRow(2, secret, 'private'));
  return {
    ...Object.fromEntries(OPEN.map((slug, at) => [`${slug}.md`, `${texts[at]}\n${ownText(slug)}\n`])),
    'facts.md': `# Facts\n\n${facts}`,
    'open.pdf': pdfSaying('river stone'),
    'open.png': 'an open image',
  };
}

function hiddenFiles(texts, said) {
  const [secret, near, note, plan, key, namesake] = texts.map(
    (text, at) => `${text}\n${ownText(`hidden${at}`)}\n`,
  );
  return {
    'secret.md': `${secret}\n[[labs.pdf]] ![[scan.png]]\n\n${factsTable(factRow(1, said))}\n#private\n`,
    'secret 2.md': secret,
    'near.md': `${near}\nStatus: private\n`,
    'Vault/note.md': note,
    'Vault/plan.md': plan,
    'Private/key.md': key,
    'Work/Ann.md': `${namesake}\nprivate:: true\n`,
    'labs.pdf': pdfSaying(`${said} lymphoma garden`),
    'scan.png': said,
  };
}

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
    'since|until|after|before|updated_after|due_after|due_before|date|due': oneOf([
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

const NOTES_TOOLS = TOOLS.filter((tool) => !tool.account);
const callsTo = (tools) =>
  fc
    .tuple(
      ...tools.map((tool) => {
        const schema = z.toJSONSchema(tool.input, { io: 'input', unrepresentable: 'any' });
        const input = inputOf(schema, valuesByName(tool.scope === 'write'));
        return fc.array(fc.tuple(fc.constant(tool.name), input), {
          minLength: CALLS_PER_TOOL,
          maxLength: CALLS_PER_TOOL,
        });
      }),
    )
    .map((calls) => calls.flat());

const now = () => Date.parse('2027-01-02T12:00Z');

/** One server, with one set of keys and clients, that is given each vault as if it had never seen another. */
async function startAnswering() {
  const app = await startApp({}, { now });
  await app.owner.call('sources.update', { id: 'default', hiddenFolders: ['Vault'] });
  await app.owner.call('settings.update', { writeLimitPages: 1000 });
  const remote = await app.connect({ profile: 'operator' });

  async function replaceVault(files) {
    for (const name of readdirSync(app.home)) if (name.includes('.db')) rmSync(join(app.home, name));
    for (const name of readdirSync(app.disk.folder)) rmSync(app.disk.path(name), { recursive: true });
    for (const [at, [path, content]] of Object.entries(files).entries()) {
      await app.disk.write(path, content);
      const seconds = 1.7e9 + ((at * 7) % 31);
      utimesSync(app.disk.path(path), seconds, seconds);
    }
  }

  return async (files, calls) => {
    await app.restart(() => replaceVault(files));
    await app.indexed();
    const local = await localAgent(app.home);
    const answers = [];
    for (const [name, input] of calls) {
      const { localOnly } = NOTES_TOOLS.find((tool) => tool.name === name);
      const { result, failed } = await (localOnly ? local : remote).attempt(name, input);
      const texts = result.content.map((part) => part.text?.replace(/"latency_ms":\d+/, '') ?? part);
      answers.push({ name, input, failed, texts });
    }
    await local.sdk.close();
    return answers;
  };
}

test(
  'vaults that differ only in what is hidden or withheld answer every call alike',
  { timeout: RUNS * 60_000 },
  async () => {
    const answersFrom = await startAnswering();
    const succeeded = new Set();
    const reads = callsTo(NOTES_TOOLS.filter(({ scope }) => scope !== 'write'));
    const writes = callsTo(NOTES_TOOLS.filter(({ scope }) => scope === 'write'));
    await fc.assert(
      fc.asyncProperty(
        pages(OPEN.length),
        pages(6),
        words,
        reads,
        writes,
        async (open, hidden, said, ...calls) => {
          const without = await answersFrom(openFiles(open, 'Nothing much'), calls.flat());
          const withHidden = await answersFrom(
            { ...openFiles(open, said), ...hiddenFiles(hidden, said) },
            calls.flat(),
          );
          for (const [at, answer] of withHidden.entries()) expect(answer).toEqual(without[at]);
          for (const { name, failed } of without) if (!failed) succeeded.add(name);
        },
      ),
      { seed: 13, numRuns: RUNS, endOnFailure: true },
    );
    // These need an id that only an earlier answer gives. A refusal of all other calls would prove nothing.
    const needIds = ['forget', 'revert_version', 'update_task'];
    expect(
      NOTES_TOOLS.map(({ name }) => name).filter((name) => !succeeded.has(name) && !needIds.includes(name)),
    ).toEqual([]);
  },
);

/** The same pages and lines for each `variant`, with other secrets of other kinds and lengths. */
function filesWithSecrets(texts, variant) {
  const secret = (kind, at = 0) => samplesOf(kind, at + 1, variant + 1)[at];
  // One vault's passwords are words that the calls search for.
  const password = (at) => (variant === 0 ? WORDS[at] : secret('password', at));
  const bare = secret(variant === 0 ? 'private key' : 'card number');
  const lines = [
    `## Notes\n\nPassword: ${password(0)}`,
    `pin:: ${secret('PIN')}\n\n- [ ] renew ${secret('vendor key')} 📅 2027-01-03`,
    `See [[Ann]] at https://ann:${password(1)}@example.org\n\n${bare}`,
    `| Site | Password |\n|---|---|\n| [[plan]] | ${password(2)} |`,
    `# Wifi password: ${password(3)}`,
  ];
  const pagesWithSecrets = texts.map((text, at) =>
    `${text}\n${lines[at]}\n`.replace('\n', `\npw: "${password(4)}"\n`),
  );
  return {
    ...openFiles(pagesWithSecrets, 'Nothing much'),
    'facts.md': factsTable(factRow(1, `The garden PIN is ${secret('PIN', 1)}`)),
    'labs.pdf': pdfSaying(`river password: ${password(0)}`),
  };
}

test(
  'vaults that differ only in their secrets answer every call alike',
  { timeout: RUNS * 60_000 },
  async () => {
    const answersFrom = await startAnswering();
    const calls = callsTo(
      NOTES_TOOLS.toSorted((a, b) => Number(a.scope === 'write') - Number(b.scope === 'write')),
    );
    await fc.assert(
      fc.asyncProperty(pages(OPEN.length), calls, async (texts, asked) => {
        const all = [
          ['query', { fields: ['file.size', 'pw', 'pin'] }],
          ['query', { where: 'pw == "lymphoma"' }],
          ...asked,
        ];
        const one = await answersFrom(filesWithSecrets(texts, 0), all);
        const other = await answersFrom(filesWithSecrets(texts, 1), all);
        for (const [at, answer] of other.entries()) expect(answer).toEqual(one[at]);
        expect(one.filter(({ texts }) => texts.join().includes(MARKER)).length).toBeGreaterThan(10);
      }),
      { seed: 18, numRuns: Math.ceil(RUNS / 2), endOnFailure: true },
    );
  },
);
