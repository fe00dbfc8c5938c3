import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { startBrain } from '../../support/brain.ts';
import { folders } from '../../support/pages.ts';

const HIDDEN = {
  'secret.md': '---\nprivate: true\n---\n- [ ] Secret INV-9 #work 📅 2027-01-01\n',
  'Health/visit.md': '- [ ] Visit INV-8 #work 📅 2027-01-01\n',
};
const grant = { profile: 'memory-reader', hiddenFolders: [{ source: null, path: 'Health' }] };

describe('list_tasks', () => {
  test('tells like tasks apart by the items that they are nested in', async () => {
    const { client } = await startBrain({ 'a.md': '- Acme\n\t- TODO send it\n- Globex\n\t- TODO send it\n' });
    expect((await client.call('list_tasks', { query: 'send globex' })).results).toMatchObject([
      { line: 4, text: 'send it', parent: 'Globex' },
    ]);
  });

  test('filters by status, day, folder, tag and words, and counts nothing hidden', async () => {
    const { client } = await startBrain(
      {
        ...HIDDEN,
        'a.md':
          '# Log\n- [ ] Call Zoë #work/phone ⏫ 📅 2027-01-05\n- [ ] Water\n- [x] Paid ✅ 2027-01-01\n- [-] Dropped\n- Met Bo #work\n',
        'p/b.md': '---\ntags: [work]\n---\n- WAIT Ann’s reply\n  DEADLINE: <2027-01-03 Sun>\n',
        'Templates/day.md': '- [ ] Stretch\n',
        '.obsidian/templates.json': '{"folder": "Templates"}',
      },
      { grant },
    );
    const texts = async (input) => (await client.call('list_tasks', input)).results.map(({ text }) => text);
    const [reply, call] = ['Ann’s reply', 'Call Zoë #work/phone'];
    expect(await client.call('list_tasks', { limit: 1, offset: 1 })).toEqual({
      results: [
        {
          task_id: expect.any(String),
          slug: 'a',
          source_id: expect.any(String),
          line: 2,
          text: call,
          status: 'open',
          priority: 'high',
          due: '2027-01-05',
          heading: 'Log',
        },
      ],
      total: 3,
      next_offset: 2,
    });
    expect(await texts({ status: 'all' })).toEqual([reply, call, 'Water', 'Paid', 'Dropped']);
    expect(await texts({ status: 'done' })).toEqual(['Paid']);
    expect(await texts({ due_before: '2027-01-03' })).toEqual([reply]);
    expect(await texts({ due_after: '2027-01-05' })).toEqual([call]);
    expect(await texts({ tag: '#Work' })).toEqual([reply, call]);
    expect(await texts({ query: "REPLY ann's" })).toEqual([reply]);
    expect(await texts({ folder: 'p' })).toEqual([reply]);
    expect(await texts({ folder: 'Templates' })).toEqual(['Stretch']);
    expect(await client.call('list_tasks', { query: 'secret' })).toMatchObject({
      total: 0,
      hint: expect.any(String),
    });
  });

  test('an id outlasts the lines around its task, and a page made private leaves at once', async () => {
    const { client, disk } = await startBrain({ 'a.md': '- [ ] Pay\n' });
    const [before] = (await client.call('list_tasks')).results;
    await disk.write('a.md', '# New\n\n- [ ] Pay\n');
    expect((await client.call('list_tasks')).results).toMatchObject([{ task_id: before.task_id, line: 3 }]);
    await disk.write('a.md', '#private\n\n- [ ] Pay\n');
    expect(await client.call('list_tasks')).toMatchObject({ results: [], total: 0 });
  });
});

describe('grep', () => {
  const FACTS =
    '<!--- gbrain:takes:begin -->\n| # | claim |\n|---|---|\n| 1 | INV-7 |\n<!--- gbrain:takes:end -->\n';

  test('finds lines in exactly the text that the client may see', async () => {
    const { client } = await startBrain(
      {
        ...HIDDEN,
        'a.md': '\uFEFFinv-1 first\r\n```\r\nretry_count => 3\r\n```\r\nCafe\u0301 INV-22\r\n',
        'b/c.md': `#work\n${FACTS}`,
        'long.md': `${'x'.repeat(300_000)} needle ${'y'.repeat(300_000)}\n`,
      },
      { grant },
    );
    const lines = async (input) =>
      (await client.call('grep', input)).results.map(({ slug, line }) => `${slug}:${line}`);
    expect(await client.call('grep', { pattern: 'INV-\\d+', regex: true, limit: 1 })).toMatchObject({
      results: [{ slug: 'a', line: 1, text: 'inv-1 first' }],
      total: 2,
      next_offset: 1,
    });
    expect(await lines({ pattern: 'INV-', case_sensitive: true })).toEqual(['a:5']);
    expect(await lines({ pattern: 'count => 3' })).toEqual(['a:3']);
    expect(await lines({ pattern: 'CAFÉ' })).toEqual(['a:5']);
    expect(await lines({ pattern: '^inv.*first$|^#work$', regex: true })).toEqual(['a:1', 'b/c:1']);
    expect(await lines({ pattern: 'r', tag: 'work', folder: 'b', limit: 1 })).toEqual(['b/c:1']);
    expect(await lines({ pattern: '^y|x$', regex: true })).toEqual([]);
    expect((await client.call('grep', { pattern: 'needle' })).results[0].text).toMatch(/^…x+ needle y+…$/);
    expect(await lines({ pattern: '(x+x+)+z', regex: true })).toEqual([]);
    expect((await client.call('grep', { pattern: 'INV-\\d' })).hint).toContain('regex: true');
    for (const pattern of [
      '(',
      '(?=a)',
      '(a)\\1',
      '(a{50}){19}(b{50}){19}(c{50}){19}',
      'a'.repeat(1001),
      'a\nb',
    ])
      expect(await client.refusal('grep', { pattern, regex: true })).toMatchObject({
        error: 'invalid_params',
      });
  });

  test('passes over no page that a plain scan would find', async () => {
    const unit = fc.constantFrom(...'aAbKkKsſßẞσςΣé日 '.split(''), '𐐀', '𐐨');
    const texts = fc.sample(fc.string({ unit, minLength: 20, maxLength: 80 }), { seed: 1, numRuns: 30 });
    const { client } = await startBrain(Object.fromEntries(texts.map((text, at) => [`${at}.md`, text])));
    for (const text of texts) {
      const part = (from: number, to: number) => Array.from(text).slice(from, to).join('');
      const patterns = [part(0, 2), part(2, 7).toLowerCase(), `(?:${part(1, 5)}|zzzz)(?:qqq)?.${part(6, 9)}`];
      for (const pattern of patterns) {
        const expected = texts.filter((one) => new RegExp(pattern, 'iu').test(one)).length;
        expect([pattern, (await client.call('grep', { pattern, regex: true })).total]).toEqual([
          pattern,
          expected,
        ]);
      }
    }
  });
});

test('tasks are chosen by page, priority and the day they were done', async () => {
  const { client } = await startBrain({
    'Plans/Atlas.md':
      '- [ ] Sign 🔺\n- [ ] Call ⏫\n- [ ] Read 🔼\n- [x] Old ✅ 2026-01-01\n- [x] New ✅ 2026-02-01\n- [x] Undated\n',
    'Plans/Atlas/more.md': '- [ ] Sign again\n',
  });
  const texts = async (input) => (await client.call('list_tasks', input)).results.map(({ text }) => text);
  expect(await texts({ slug: '[[Atlas]]' })).toEqual(['Sign', 'Call', 'Read']);
  expect(await texts({ priority: 'high' })).toEqual(['Sign', 'Call']);
  expect(await texts({ done_after: '2026-02-01' })).toEqual(['New']);
  expect(await texts({ done_before: '2026-01-31', status: 'all' })).toEqual(['Old']);
  expect((await client.call('grep', { pattern: 'Sign', slug: 'Atlas' })).total).toBe(1);
});

test('a word ends where its letters do, in any alphabet', async () => {
  const { client } = await startBrain({
    'a.md': 'José.\nJosée\nTomás\nTomás and Tom\nÖl\nSalatöl\n新しいTomを\n',
  });
  const lines = async (word) =>
    (await client.call('grep', { pattern: `\\b${word}\\b`, regex: true })).results.map(({ line }) => line);
  expect([await lines('José'), await lines('Tom'), await lines('Öl')]).toEqual([[1], [4, 7], [5]]);
});

test("a search that waits behind its connection's others obeys a folder that is hidden meanwhile", async () => {
  const { client, owner } = await startBrain({
    'Work/long.md': `${'some plain words\n'.repeat(100_000)}7\n`,
  });
  const searches = Array.from({ length: 50 }, () => client.call('grep', { pattern: '^\\d+$', regex: true }));
  expect(await Promise.race(searches)).toMatchObject({ total: 1 });
  await owner.call('connections.rescope', {
    id: client.connectionId,
    grant: { hiddenFolders: folders('Work') },
  });
  expect((await Promise.all(searches)).map(({ total }) => total)).toContain(0);
});
