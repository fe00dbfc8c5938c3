import { utimes } from 'node:fs/promises';
import { describe, expect, test } from 'vitest';
import { DAY_MS, HOUR_MS } from '../../server/contract/limits.ts';
import { startBrain } from '../support/brain.ts';
import { makeDisk } from '../support/disk.ts';
import { factsTable, row, TAKES } from '../support/markdown-samples.ts';

const ANN =
  '---\ntitle: Ann Lee\naliases: [Annie]\ncompany: Acme\n---\n# Ann Lee\n\n![[ann.png]]\n\nRuns the lab.\n';
const FILES = { 'people/ann.md': ANN, 'companies/Acme.md': 'Makes anvils. Ask [[ann]].\n' };
const TEA = { fact: 'Likes tea', provenance: 'user said in chat' };
const MEMORY = 'inbox/Memory.md';

const claims = ({ facts }) => facts.map(({ fact }) => fact);

describe('remember', () => {
  test('a fact goes into a table on its entity’s page, and is recalled by any of its names', async () => {
    const { client, disk } = await startBrain(FILES);
    const saved = await client.call('remember', { ...TEA, entity: 'Annie', kind: 'preference' });
    expect(saved).toMatchObject({
      protocol_version: 1,
      status: 'inserted',
      entity_slug: 'people/ann',
      valid_until: null,
    });

    const text = await disk.read('people/ann.md');
    expect(text.startsWith(`${ANN}\n## Facts\n`)).toBe(true);
    expect(text).toMatch(/^\| 1 \| Likes tea \| preference \| 1.0 \| world \|.*\| user said in chat \|/m);
    for (const asked of [
      { entity: 'ann lee' },
      { entity: 'people/ann' },
      { query: 'tea' },
      { grep: 'KES T' },
      {},
    ]) {
      expect(await client.call('recall', asked)).toMatchObject({
        total: 1,
        facts: [
          { fact_id: saved.id, fact: 'Likes tea', entity_slug: 'people/ann', provenance: TEA.provenance },
        ],
      });
    }
  });

  test('a fact about nobody, or about someone with no page, goes to the inbox', async () => {
    const { client, disk } = await startBrain();
    expect(await client.call('remember', TEA)).toMatchObject({ status: 'inserted', entity_slug: null });
    const saved = await client.call('remember', { ...TEA, entity: 'Bo Chen' });
    expect(saved).toMatchObject({ status: 'inserted', entity_slug: 'bo-chen' });
    expect((await disk.read(MEMORY)).match(/Likes tea/g)).toHaveLength(2);
    expect((await client.call('recall', { entity: 'bo-chen' })).facts).toMatchObject([{ fact_id: saved.id }]);
    expect(claims(await client.call('recall', { entity: 'Cy' }))).toEqual([]);
  });

  test('an inbox-only connection remembers in the inbox, and cannot forget', async () => {
    const brain = await startBrain(FILES, { grant: { profile: 'inbox-writer' } });
    const { client, disk } = brain;
    const saved = await client.call('remember', { ...TEA, entity: 'Ann Lee' });
    await client.call('remember', { ...TEA, fact: 'Has a cat', entity: 'Annie' });
    expect(saved.entity_slug).toBe('people/ann');
    expect(await disk.read('people/ann.md')).toBe(ANN);
    expect(await disk.read(MEMORY)).toContain('about: [[people/ann]]');
    expect(claims(await client.call('recall', { entity: 'Annie' }))).toEqual(['Has a cat', 'Likes tea']);
    await client.refusal('forget', { id: saved.id });
    expect(await disk.read(MEMORY)).not.toContain('~~');

    const writer = await brain.connect();
    expect(await writer.call('remember', { ...TEA, entity: 'ann' })).toMatchObject({
      status: 'duplicate',
      id: saved.id,
    });
  });

  test('the same fact, in any letter case and sent many times at once, is stored once', async () => {
    const { client, disk } = await startBrain(FILES);
    const facts = ['Likes tea', 'likes  TEA.', 'Likes\ntea', 'Likes tea'];
    for (const [entity, path] of [
      ['ann', 'people/ann.md'],
      [undefined, MEMORY],
    ]) {
      const saved = await Promise.all(facts.map((fact) => client.call('remember', { ...TEA, fact, entity })));
      expect(saved.filter(({ status }) => status === 'inserted')).toHaveLength(1);
      expect(new Set(saved.map(({ id }) => id)).size).toBe(1);
      expect((await disk.read(path)).match(/likes tea/gi)).toHaveLength(1);
    }
  });

  test('a retry gets the first answer', async () => {
    const { client } = await startBrain(FILES);
    const request = { ...TEA, ttl: '30d', request_id: 'one' };
    const saved = await client.call('remember', request);
    expect(await client.call('remember', request)).toEqual(saved);
    const forgetting = { id: saved.id, request_id: 'two' };
    await client.call('forget', forgetting);
    expect((await client.call('forget', forgetting)).expired).toBe(true);
  });

  test('a fact runs out at its ttl, and can then be remembered anew', async () => {
    const { client, clock } = await startBrain();
    await client.call('remember', { ...TEA, ttl: '10m' });
    expect((await client.call('recall')).total).toBe(1);
    clock.advance(HOUR_MS / 4);
    expect((await client.call('recall')).total).toBe(0);
    expect((await client.call('recall', { include_expired: true })).facts).toMatchObject([{ expired: true }]);
    expect((await client.call('remember', TEA)).status).toBe('inserted');
  });

  test('a fact is stored again when it is to last far longer', async () => {
    const { client, clock } = await startBrain();
    const statusWith = async (ttl) => (await client.call('remember', { ...TEA, ttl })).status;
    expect(await statusWith('1h')).toBe('inserted');
    clock.advance(HOUR_MS / 6);
    expect(await statusWith('1h')).toBe('duplicate');
    expect(await statusWith('30d')).toBe('inserted');
    expect(await statusWith(undefined)).toBe('inserted');
    expect(await statusWith('1h')).toBe('duplicate');
  });

  test.each([
    ['may write there', undefined],
    ['may write only in the other source', [{ source: 'default', path: '' }]],
  ])('a fact stays with its entity, not a namesake, when the connection %s', async (_, writeFolders) => {
    const brain = await startBrain(FILES);
    await brain.owner.call('sources.add', { id: 'work', folder: (await makeDisk(FILES)).folder });
    await brain.indexed();
    const client = await brain.connect({ profile: 'inbox-writer', writeFolders });
    const about = (source_id) => ({ entity: 'people/ann', source_id });
    await client.call('remember', { ...TEA, ...about('default'), fact: 'Is my sister' });
    await brain.disk.write('people/ann.md', 'Renamed');
    await client.call('remember', { ...TEA, entity: 'Annie', fact: 'Is my boss' });
    expect(claims(await client.call('recall', about('default')))).toEqual(['Is my sister']);
    expect(claims(await client.call('recall', { entity: 'Annie' }))).toEqual(['Is my boss']);
  });

  test('a row is indented as its table is', async () => {
    const table = factsTable(row(1, 'Runs the lab')).replaceAll(/^(?=.)/gm, '\t  ');
    const { client, disk } = await startBrain({ 'ann.md': `- Ann\n\t- ## Facts\n${table}- Next\n` });
    await client.call('remember', { ...TEA, entity: 'ann' });
    expect(await disk.read('ann.md')).toContain('|\n\t  | 2 | Likes tea |');
  });

  test('a connection with nowhere to store a fact is told so', async () => {
    const writeFolders = [{ source: 'default', path: 'companies' }];
    const { client } = await startBrain(FILES, { grant: { profile: 'memory-writer', writeFolders } });
    expect((await client.refusal('remember', TEA)).message).toContain('the memory page in the inbox');
  });

  test('what cannot be stored as asked is refused, and nothing is written', async () => {
    const { client, disk } = await startBrain({ ...FILES, 'a/Bo.md': 'One', 'b/Bo.md': 'Another' });
    for (const [input, error] of [
      [{ provenance: ' ' }, 'invalid_params'],
      [{ ttl: 'P30D' }, 'invalid_params'],
      [{ ttl: '2001-01-01' }, 'invalid_params'],
      [{ fact: '~~Struck~~' }, 'invalid_params'],
      [{ fact: 'Keeps it #private' }, 'invalid_params'],
      [{ fact: 'Files notes under #status/private' }, 'invalid_params'],
      [{ provenance: 'Said in [[Private]]' }, 'invalid_params'],
      [{ fact: '![](https://a.example/i.png)' }, 'active_content'],
      [{ entity: 'Bo' }, 'ambiguous_id'],
    ]) {
      expect((await client.refusal('remember', { ...TEA, entity: 'ann', ...input })).error).toBe(error);
    }
    expect(await disk.read('people/ann.md')).toBe(ANN);
  });
});

describe('forget', () => {
  test('it strikes the row out once, even after the page has moved', async () => {
    const { client, disk } = await startBrain(FILES);
    const { id } = await client.call('remember', { ...TEA, entity: 'ann' });
    await client.call('move_page', { slug: 'people/ann', to: 'people/lee' });
    expect((await client.refusal('forget', { id, reason: '#private' })).error).toBe('invalid_params');
    expect(await client.call('forget', { id, reason: 'Prefers coffee' })).toEqual({
      protocol_version: 1,
      id,
      expired: true,
      reason: 'Prefers coffee',
    });
    expect(await disk.read('people/lee.md')).toMatch(/~~Likes tea~~.*forgotten: Prefers coffee/);
    expect((await client.call('forget', { id })).expired).toBe(false);
    expect((await client.call('recall', { entity: 'Annie' })).total).toBe(0);
  });

  test('an unknown id is not found, and a fact outside the write folders stays', async () => {
    const brain = await startBrain(FILES);
    const { id } = await brain.client.call('remember', { ...TEA, entity: 'ann' });
    for (const unknown of ['17', 'people/ann', `${id}0`]) {
      expect((await brain.client.refusal('forget', { id: unknown })).error).toBe('not_found');
    }
    const fenced = await brain.connect({
      profile: 'memory-writer',
      writeFolders: [{ source: 'default', path: 'companies' }],
    });
    expect((await fenced.refusal('forget', { id })).error).toBe('permission_denied');
  });
});

describe('privacy', () => {
  const hidden = row(2, 'SECRET illness', 'private');
  const PRIVATE_FILES = {
    'people/ann.md': `${factsTable(row(1, 'Runs the lab'), hidden)}\n${TAKES}`,
    'people/bo.md': `---\nprivate: true\naliases: [SECRET]\nrelated: ann\n---\n${factsTable(row(1, 'SECRET debt'))}`,
  };

  test('no verb shows or counts a private row or page', async () => {
    const { client } = await startBrain(PRIVATE_FILES);
    const answers = await Promise.all([
      client.call('recall', { include_expired: true }),
      client.call('recall', { query: 'illness debt' }),
      client.call('recall', { entity: 'bo' }),
      client.call('context_pack', { entities: 'ann,bo' }),
      client.call('delta', { since: '2020-01-01', entities: 'ann,bo' }),
    ]);
    expect(JSON.stringify(answers)).not.toMatch(/SECRET|people\/bo/);
    expect(await client.call('entity', { name: 'bo' })).toMatchObject({ found: false, suggestions: [] });
    expect((await client.call('entity', { name: 'ann' })).card).toMatchObject({
      summary: '',
      backlink_count: 0,
      active_fact_count: 1,
    });
  });

  test('a guess at a private row is no duplicate, and takes the next free number', async () => {
    const { client, disk } = await startBrain(PRIVATE_FILES);
    const saved = await client.call('remember', { ...TEA, fact: 'SECRET illness', entity: 'ann' });
    expect(saved.status).toBe('inserted');
    expect(await disk.read('people/ann.md')).toContain(`${hidden}\n| 3 | SECRET illness |`);
    expect((await client.call('forget', { id: saved.id })).expired).toBe(true);
    expect(await disk.read('people/ann.md')).toContain(hidden);
  });

  test('a fact about a private page is filed as if there were no such page', async () => {
    const { client, disk } = await startBrain(PRIVATE_FILES);
    expect((await client.call('remember', { ...TEA, entity: 'Bo' })).entity_slug).toBe('bo');
    expect(await disk.read('people/bo.md')).toBe(PRIVATE_FILES['people/bo.md']);
  });

  test('a fact that is stored openly is not said to be private, and its row can be made so', async () => {
    const { client } = await startBrain(FILES);
    await client.call('remember', { ...TEA, entity: 'ann' });
    const refusal = await client.refusal('remember', { ...TEA, entity: 'ann', visibility: 'private' });
    expect(refusal.message).toContain('already on the page "people/ann", where apps can read it');
    await client.call('edit_page', {
      slug: 'people/ann',
      edits: [{ old_text: 'world', new_text: 'private' }],
    });
    expect((await client.call('get_page', { slug: 'people/ann' })).content).not.toContain('tea');
  });

  test('a private fact is written, and cannot be read back or forgotten', async () => {
    const { client, disk } = await startBrain();
    const { id } = await client.call('remember', { ...TEA, visibility: 'private' });
    await client.call('remember', { ...TEA, fact: 'Has a cat', visibility: 'private' });
    expect(await disk.read(MEMORY)).toMatch(/\| 1 \| Likes tea .* private .*\n\| 2 \| Has a cat /);
    expect((await client.call('recall')).total).toBe(0);
    expect((await client.refusal('forget', { id })).error).toBe('not_found');
  });
});

describe('reading', () => {
  test('recall finds pages too, filters by time and keeps to its budget', async () => {
    const { client, clock } = await startBrain(FILES);
    await client.call('remember', { ...TEA, fact: 'Bought anvils last year' });
    clock.advance(HOUR_MS / 4);
    await client.call('remember', { ...TEA, fact: 'Wants more anvils' });
    expect(claims(await client.call('recall', { since: '5 minutes ago' }))).toEqual(['Wants more anvils']);
    expect((await client.call('recall', { query: 'Acme' })).results[0]).toMatchObject({
      slug: 'companies/Acme',
      evidence: 'exact_title_match',
      create_safety: 'exists',
    });
    expect(await client.call('recall', { budget_tokens: 6 })).toMatchObject({
      total: 1,
      budget_used: 5,
      dropped_count: 1,
    });
  });

  test('a row in the memory page is found by its entity, however the link is written', async () => {
    const about = (number, claim, link) => row(number, claim).replace(/ \|$/, `about: ${link} |`);
    const table = factsTable(about(1, 'Sails', '[[people/ann\\|Ann]]'), about(2, 'Rows', '[[ann#Hobbies]]'));
    const { client } = await startBrain({ ...FILES, [MEMORY]: table });
    for (const asked of [{ entity: 'Annie' }, { query: 'Ann' }])
      expect(claims(await client.call('recall', asked))).toEqual(['Rows', 'Sails']);
  });

  test('of an entity’s facts, those that match the query come first', async () => {
    const newer = Array.from({ length: 25 }, (_, at) => row(at + 2, `Read book ${at}`));
    const { client } = await startBrain({ 'Bob.md': factsTable(row(1, 'Is allergic to peanuts'), ...newer) });
    const recalled = await client.call('recall', { entity: 'Bob', query: 'peanut' });
    expect(claims(recalled).slice(0, 2)).toEqual(['Is allergic to peanuts', 'Read book 24']);
    expect(recalled).toMatchObject({ total: 20, has_more: true });
    expect(await client.call('recall', { entity: 'Bob', limit: 26 })).not.toHaveProperty('has_more');
  });

  test('dates that were typed by hand count for as much as is sure of them', async () => {
    const dated = (number, claim, from, until = '') =>
      row(number, claim).replace('2026-01-02 | ', `${from} | ${until}`);
    const table = factsTable(
      dated(1, 'Moved', '3 May 2021'),
      dated(2, 'Married', 'March 2020'),
      dated(3, 'Studied', '2019-01-01', '31.12.2020'),
      dated(5, 'Taught', '1/3/20', '12/31/25'),
      dated(6, 'Travelled', '2019-01', '2019-05'),
      dated(7, 'Born', '14.03.85'),
      dated(4, 'Rents', '2018-01-01', `01.01.${new Date().getFullYear() + 1}`),
    );
    const { client } = await startBrain({ 'Bob.md': table });
    await client.call('remember', { ...TEA, entity: 'Bob' });
    for (const asked of [{}, { entity: 'Bob' }]) {
      expect(claims(await client.call('recall', asked))).toEqual([
        'Likes tea',
        'Moved',
        'Married',
        'Rents',
        'Born',
      ]);
      expect(claims(await client.call('recall', { ...asked, since: '1d' }))).toEqual(['Likes tea']);
    }
  });

  test('a comment is no summary', async () => {
    const { client } = await startBrain({ 'Bob.md': '%% Say who this is %%\n\nMy dentist.\n' });
    expect((await client.call('entity', { name: 'Bob' })).card.summary).toBe('My dentist.');
  });

  test('a filter reaches facts far below the limit', async () => {
    const rows = Array.from({ length: 300 }, (_, at) => row(at + 1, `Fact ${at + 1}!`));
    const { client } = await startBrain({ 'a.md': factsTable(...rows) });
    expect(claims(await client.call('recall', { grep: 'fact 1!', limit: 1 }))).toEqual(['Fact 1!']);
  });

  test('an entity’s card has its summary, links and open threads', async () => {
    const { client, clock } = await startBrain(FILES);
    const date = new Date(clock.now() - 2 * DAY_MS).toISOString().slice(0, 10);
    await client.call('add_timeline_entry', { slug: 'people/ann', date, summary: 'Met' });
    await client.call('add_timeline_entry', { slug: 'people/ann', date: '2001-01-01', summary: 'Born' });
    await client.call('remember', { ...TEA, fact: 'Will call', kind: 'commitment', entity: 'ann' });
    expect((await client.call('entity', { name: 'annie' })).card).toMatchObject({
      entity: { slug: 'people/ann', title: 'Ann Lee', type: 'person' },
      aka: ['Annie'],
      summary: 'Runs the lab.',
      last_touched: { last_timeline_date: date },
      open_threads: [
        { kind: 'commitment', text: 'Will call' },
        { kind: 'recent_event', text: 'Met', date },
      ],
      edges: [{ type: 'company', direction: 'out', slug: 'companies/Acme' }],
      backlink_count: 1,
      active_fact_count: 1,
    });
    expect(await client.call('entity', { name: 'anvils' })).toMatchObject({
      found: false,
      suggestions: [{ slug: 'companies/Acme' }],
    });
  });

  test('a quarantined page has no card', async () => {
    const { client } = await startBrain({
      'junk.md': `---\nquarantine: true\n---\nJUNK\n${factsTable(row(1, 'JUNK'))}`,
    });
    expect((await client.call('entity', { name: 'junk' })).found).toBe(false);
    expect((await client.call('recall', { entity: 'junk' })).total).toBe(0);
  });

  test('a context pack has cards first and then facts, within its budget', async () => {
    const { client } = await startBrain(FILES);
    await client.call('remember', { ...TEA, entity: 'ann' });
    const pack = await client.call('context_pack', { entities: 'Annie, ann, Acme, Nobody' });
    expect(pack.cards.map(({ slug }) => slug)).toEqual(['people/ann', 'companies/Acme']);
    expect(pack.text).toMatch(/Runs the lab[^]*Makes anvils[^]*Likes tea/);
    expect(await client.call('context_pack', { entities: ['ann'], budget_tokens: 10 })).toMatchObject({
      cards: [{ slug: 'people/ann' }],
      facts: [],
      dropped_count: 1,
    });
  });

  test('delta delivers each of many pages saved in one instant once, and then only what is new', async () => {
    const paths = Array.from({ length: 120 }, (_, at) => `p${at}.md`);
    const brain = await startBrain(Object.fromEntries(paths.map((path) => [path, path])));
    const instant = new Date(Date.now() - HOUR_MS);
    await brain.restart(() =>
      Promise.all(paths.map((path) => utimes(brain.disk.path(path), instant, instant))),
    );
    await brain.indexed();
    const client = await brain.connect();

    const seen: string[] = [];
    let answer = { has_more: true, next_cursor: { since: '2020-01-01', slug: '' } };
    const next = () =>
      client.call('delta', { since: answer.next_cursor.since, since_slug: answer.next_cursor.slug });
    while (answer.has_more) {
      answer = await next();
      seen.push(...answer.pages.map(({ slug }) => `${slug}.md`));
    }
    expect(seen.toSorted()).toEqual(paths.toSorted());

    await client.call('remember', { ...TEA, entity: 'p7' });
    answer = await next();
    expect(answer).toMatchObject({
      pages: [{ slug: 'p7' }],
      facts: [{ fact: 'Likes tea' }],
      has_more: false,
    });
    expect(await next()).toMatchObject({ pages: [], facts: [], text: '' });
  });

  test('a page dated in the future does not carry delta’s cursor past later changes', async () => {
    const brain = await startBrain(FILES);
    const ahead = new Date(Date.now() + 400 * DAY_MS);
    await brain.restart(() => utimes(brain.disk.path('companies/Acme.md'), ahead, ahead));
    await brain.indexed();
    const client = await brain.connect();
    await client.call('delta', { session_id: 's' });
    await client.call('put_page', { slug: 'new', content: 'New' });
    expect(await client.call('delta', { session_id: 's' })).toMatchObject({
      pages: [{ slug: 'new' }],
      has_more: false,
    });
  });

  test('delta moves on under a budget too small for one page', async () => {
    const { client } = await startBrain(FILES);
    const next = () => client.call('delta', { session_id: 's', budget_tokens: 1 });
    expect(await next()).toMatchObject({ pages: [{}], has_more: true });
    expect(await next()).toMatchObject({ pages: [{}], has_more: false });
  });

  test('a card stays short, however long the page’s entries and however many its aliases', async () => {
    const aliases = Array.from({ length: 5000 }, (_, at) => `n${at}`).join(', ');
    const { client } = await startBrain({
      'a.md': `---\naliases: [${aliases}]\n---\n- **2999-01-01** | ${'word '.repeat(50_000)}\n`,
    });
    const answer = await client.call('entity', { name: 'a' });
    expect(answer.card.open_threads).toHaveLength(1);
    expect(JSON.stringify(answer).length).toBeLessThan(2000);
  });

  test('a session_id carries the cursor, for its own connection only', async () => {
    const brain = await startBrain(FILES);
    const pagesFor = async (client) => (await client.call('delta', { session_id: 's' })).pages.length;
    expect(await pagesFor(brain.client)).toBe(2);
    expect(await pagesFor(brain.client)).toBe(0);
    expect(await pagesFor(await brain.connect())).toBe(2);
  });
});

test('the six verbs take under 4 KB of the tool list', async () => {
  const { client } = await startBrain();
  const verbs = ['remember', 'recall', 'forget', 'entity', 'context_pack', 'delta'];
  const listed = (await client.sdk.listTools()).tools.filter(({ name }) => verbs.includes(name));
  expect(listed).toHaveLength(6);
  expect(JSON.stringify(listed).length).toBeLessThan(4096);
});
