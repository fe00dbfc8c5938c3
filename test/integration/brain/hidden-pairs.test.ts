// Two vaults that differ only in what is hidden or withheld must give a client the same answer to everything.
import { readdirSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { MARKER } from '../../../server/markdown/secrets/secret.ts';
import { startApp } from '../../support/brain.ts';
import { localAgent } from '../../support/local-agent.ts';
import { connectMcp } from '../../support/mcp-client.ts';
import { factRow, factsTable } from '../../support/pages.ts';
import { pdfSaying } from '../../support/pdf.ts';
import { samplesOf } from '../../support/secrets.ts';
import {
  WORDS,
  OPEN,
  HIDDEN,
  ATTACHED,
  oneOf,
  words,
  NOTES_TOOLS,
  callsTo,
} from '../../support/tool-calls.ts';

const RUNS = Number(process.env.BRAINSTEM_TEST_RUNS ?? 3);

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
    'secret.md': `${secret}\n[[labs.pdf]] ![[scan.png]] ![[sketch.excalidraw]]\n\n${factsTable(factRow(1, said))}\n#private\n`,
    'secret 2.md': secret,
    'near.md': `${near}\nStatus: private\n`,
    'Vault/note.md': note,
    'Vault/plan.md': plan,
    'Private/key.md': key,
    'Work/Ann.md': `${namesake}\nprivate:: true\n`,
    'labs.pdf': pdfSaying(`${said} lymphoma garden`),
    'scan.png': said,
    'sketch.excalidraw.md': said,
  };
}

/** A hidden file that takes a place in an order shifts the rows after it. Random calls seldom page past that place. */
const PAGING = [1, 2, 3].flatMap((offset) => [
  ['search', { query: 'lymphoma garden', offset }],
  ['query', { query: 'lymphoma garden', offset }],
  ['list_pages', { offset, limit: 1 }],
]);

/** Two files cannot share a path, so this is refused only where `Work/Ann` is there: see docs/security.md. */
const movesOntoHidden = ([name, { slug, to }]) => name === 'move_page' && slug === 'Ann' && to === 'Work/';

const now = () => Date.parse('2027-01-02T12:00Z');

/** One server, with one set of keys and clients, that is given each vault as if it had never seen another. */
async function startAnswering() {
  const app = await startApp({}, { now });
  await app.owner.call('sources.update', { id: 'default', hiddenFolders: ['Vault'] });
  await app.owner.call('settings.update', { writeLimitPages: 1000 });
  const { token } = await app.connect({ profile: 'operator' });

  async function replaceVault(files) {
    for (const name of readdirSync(app.home)) if (name.includes('.db')) rmSync(join(app.home, name));
    for (const name of readdirSync(app.disk.folder)) rmSync(app.disk.path(name), { recursive: true });
    for (const [at, [path, content]] of Object.entries(files).entries()) {
      await app.disk.write(path, content);
      const seconds = 1.7e9 + ((at * 7) % 31);
      utimesSync(app.disk.path(path), seconds, seconds);
    }
  }

  let vaults = 0;
  return async (files, calls) => {
    vaults++;
    await app.restart(() => replaceVault(files));
    await app.indexed();
    const remote = await connectMcp(`${app.server.localUrl}/mcp`, token);
    const local = await localAgent(app.home);
    const answers = [];
    for (const [name, input] of calls) {
      const { localOnly } = NOTES_TOOLS.find((tool) => tool.name === name);
      // A session's cursor lasts as long as the process, which a restart here does not end.
      const session = input.session_id && { session_id: `${input.session_id} ${vaults}` };
      const { result, failed } = await (localOnly ? local : remote).attempt(name, { ...input, ...session });
      const texts = result.content.map((part) => part.text?.replace(/"latency_ms":\d+/, '') ?? part);
      answers.push({ name, input, failed, texts });
    }
    await Promise.all([remote.sdk.close(), local.sdk.close()]);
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
          const all = [...PAGING, ...calls.flat().filter((call) => !movesOntoHidden(call))];
          const without = await answersFrom(openFiles(open, 'Nothing much'), all);
          const withHidden = await answersFrom(
            { ...openFiles(open, said), ...hiddenFiles(hidden, said) },
            all,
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
