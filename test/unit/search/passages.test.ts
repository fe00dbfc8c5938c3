import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { plainText } from '../../../server/brain/search/passages/plain-text.ts';
import { sentencesOf } from '../../../server/brain/search/passages/sentences.ts';
import { openEngine } from '../../support/search-engine.ts';

const filler = (sentences: number, gap = ' ') =>
  Array.from({ length: sentences }, (_, at) => `Nothing much happened on day ${at}.`).join(gap);
const bestOf = async (text: string, query: string, room?) =>
  (await openEngine({ text }).search(query, 10, room))[0];

test.each([
  [
    'We met Dr. Lee at the clinic, e.g. Room 4. J. Smith paid 3.50 for it.',
    ['We met Dr. Lee at the clinic, e.g. Room 4.', 'J. Smith paid 3.50 for it.'],
  ],
  [
    'This line is wrapped by hand at about sixty columns, near\r\nLondon. And this is the next one.',
    ['This line is wrapped by hand at about sixty columns, near\r\nLondon.', 'And this is the next one.'],
  ],
  [
    'ann: this is a turn of a chat that has no full stop at its end\nbo: yes',
    ['ann: this is a turn of a chat that has no full stop at its end', 'bo: yes'],
  ],
  [
    'It is all in [the first part. And the second](a.md) too.',
    ['It is all in [the first part. And the second](a.md) too.'],
  ],
  [
    'The daily dose for a tapir is approx. 5 mg by mouth.',
    ['The daily dose for a tapir is approx. 5 mg by mouth.'],
  ],
  [
    'Der Termin für die Erklärung ist am 15. März in Bonn.',
    ['Der Termin für die Erklärung ist am 15. März in Bonn.'],
  ],
  ['Wir haften laut Vertrag nicht für evtl. Schäden.', ['Wir haften laut Vertrag nicht für evtl. Schäden.']],
  ['00:01.000 --> 00:02.000\nNo.\n00:02.000 --> 00:04.000\nFine.', ['No.', 'Fine.']],
  ['3f2a/11-0\n00:01.000 --> 00:04.000\nWe ship.', ['We ship.']],
  ...[
    '**not** be renewed.',
    '2027 at the latest.',
    '£900 at most.',
    '{{Term}} soon.',
    '[not renew](https://example.com).',
  ].map((rest) => {
    const text = `This line is wrapped by hand, and says that the fund will\n${rest}`;
    return [text, [text]];
  }),
  [
    '> This line is wrapped by hand, and says that the fund will\n> be quoted in one piece by all who wrote about it at the time\n>> or not',
    [
      '> This line is wrapped by hand, and says that the fund will\n> be quoted in one piece by all who wrote about it at the time',
      '>> or not',
    ],
  ],
  ...['**not**', '[[not]]', '"not"'].map((word) => {
    const text = `This line is wrapped by hand, and says that the fund is ${word}\nto be renewed.`;
    return [text, [text]];
  }),
  ...['~~', '%%'].map((mark) => {
    const old = `${mark}The dentist is on Tuesday. The fee is 80 pounds.${mark}`;
    return [`${old} It is free for all children.`, [old, 'It is free for all children.']];
  }),
  [
    'Ann: all of this is long since written down in [[The Plan]]\nBo van Dyke: I refuse',
    ['Ann: all of this is long since written down in [[The Plan]]', 'Bo van Dyke: I refuse'],
  ],
  ['- milk\n- eggs\n\n```sh\nls -l\n```', ['- milk', '- eggs', 'ls -l']],
  [
    '明天我们在东京的办公室开会讨论新的项目计划。请准时到。',
    ['明天我们在东京的办公室开会讨论新的项目计划。', '请准时到。'],
  ],
])('the sentences of %j', (text, sentences) => {
  const found = sentencesOf(text, { start: 0, end: text.length });
  expect(Array.from(found, ({ start, end }) => text.slice(start, end).trim())).toEqual(sentences);
});

test.each([
  ['> - **Bold**, *slanted*, __strong__ and ==marked==', 'Bold, slanted, strong and marked'],
  [
    '**Ann:** see [[people/Bo|Bo]], [[Plan]] and [the **map**](https://example.com/a_(b))',
    'Ann: see Bo, Plan and the map',
  ],
  ['[^1]: A myth.[^2]', '[^1]: A myth.'],
  ['[^1] It is an Option<v>', 'It is an Option<v>'],
  ['![[a.png]]*A replica*', 'a.png A replica'],
  ['<v Paul King>We ship.</v>', 'Paul King: We ship.'],
  ['![A chart](a.png) <span class="x">in</span> 2024\\.[^1] ^block-1', 'A chart in 2024.'],
  ['> [!warning] Mind the gap', 'Mind the gap'],
  [
    '10<sup>6</sup> cells in H<sub>2</sub>O<br>for <del>$50</del> $30 &amp; f(**kwargs)',
    '10^6 cells in H2O for ~~$50~~ $30 & f(**kwargs)',
  ],
  ['- > See [a block](((64ab))), ![it](a.png){:height 20} and a[i][j]', 'See a block, it and a[i][j]'],
  ['> It goes\n> on', 'It goes on'],
  ['  id:: 634eec80', ''],
  ['#+BEGIN_NOTE', ''],
  [
    'So $\\|A\\|_F$ on $\\{x_i\\}_{i=1}$ costs $5 or **$6**',
    'So $\\|A\\|_F$ on $\\{x_i\\}_{i=1}$ costs $5 or $6',
  ],
  ['- \\nabla p', '- \\nabla p'],
  ['- >500 euros', '>500 euros'],
  [`A chart ![](data:image/png;base64,${'iVBO'.repeat(60)}`, 'A chart'],
  ['iVBO'.repeat(75), ''],
  ['| Rent | 900 |', 'Rent | 900'],
  ['| --- | :-: |', ''],
  ['logseq.order-list-type:: number', ''],
  ['status:: open', 'status:: open'],
  ['- [x] Pay ~~Bo~~ Ann', '[x] Pay ~~Bo~~ Ann'],
  [
    'Call `__init__(*args)` on my_file_name, a List<String>, if 2 * 3 * 4 == 2**3',
    'Call __init__(*args) on my_file_name, a List<String>, if 2 * 3 * 4 == 2**3',
  ],
])('%j reads as %j', (markdown, plain) => expect(plainText(markdown)).toBe(plain));

describe('a snippet', () => {
  test('is whole sentences from anywhere in the page, under their section', async () => {
    const text = `# Flat\n\n${filler(50)}\n\n## The **lease**\n\nWe renewed it in [[March]] for 900 a month.\n\n## Other\n\n${filler(50)}`;
    expect(await bestOf(text, 'when was the lease renewed?')).toMatchObject({
      section: 'The lease',
      snippet: 'We renewed it in March for 900 a month.',
      offset: text.indexOf('## The'),
    });
  });

  test('names the heading of a sentence from another section, after those of the best', async () => {
    const { section, snippet } = await bestOf(
      '## Bo\n\nThe rent is 700.\n\n## Ann\n\nThe rent is 900.',
      'Ann rent',
    );
    expect([section, snippet]).toEqual(['Ann', 'The rent is 900. … Bo\nThe rent is 700.']);
  });

  test('is found by the headings above its own, which then name it and start its page', async () => {
    const text = ['Aardvark', 'Badger', 'Camel']
      .map((name, at) => `## ${name}\n### Cost\n${at}0 euros.\n### Notes\n${filler(40)}\n\n`)
      .join('');
    const { section, snippet, offset } = await bestOf(text, 'Badger cost');
    expect([section, offset]).toEqual(['Badger > Cost', text.indexOf('## Badger')]);
    expect(snippet).toMatch(/^10 euros\..*Aardvark > Cost\n00 euros/s);
  });

  test('is a heading that has nothing under it', async () => {
    expect((await bestOf('Some words.\n\n## Call Xavier\n', 'Xavier')).snippet).toBe('Call Xavier');
  });

  test.each([
    ['a whole code', (n) => `- host is 192.168.1.1${n}`, 'The gateway is 192.168.1.1 now.', '192.168.1.1'],
    ['a whole version', (n) => `- build 14.5.1${n} failed`, 'We ship v4.5.1 now.', '4.5.1'],
    [
      'the phrase',
      (n) => `The art of state ${n} is here.`,
      'This is the state-of-the-art.',
      '"state of the art"',
    ],
  ])('holds %s, among many lines that have its parts', async (_what, other, line, query) => {
    const others = Array.from({ length: 120 }, (_, n) => other(n)).join('\n\n');
    const { snippet } = await bestOf(`${others}\n\n${line}\n\n${others}`, query, { charsEach: 40 });
    expect(snippet).toContain(line);
  });

  test.each(['\n', '\r\n'])("gives a table's head once, with rows far below it", async (end) => {
    const rows = Array.from({ length: 3000 }, (_, n) => `| Firm${n} | 1 |`);
    const text = ['| name | paid |', '|---|---|', ...rows, '| Globex | 250 |', '| Globex | 9 |'].join(end);
    const { snippet } = await bestOf(text, 'Globex');
    expect(snippet).toMatch(/^name \| paid … [^…]*Globex \| 250\nGlobex \| 9$/);
  });

  test.each([
    ['Ingredients for pancakes:\n\n', '- '],
    ['- Ingredients for pancakes:\n', '\t- '],
  ])('holds all of a list that %j introduces', async (opening, bullet) => {
    const items = ['flour', 'eggs', 'milk', 'butter', 'salt'];
    const text = opening + items.map((item) => bullet + item).join('\n');
    expect((await bestOf(text, 'pancake ingredients')).snippet).toBe(
      ['Ingredients for pancakes:', ...items].join('\n'),
    );
  });

  test("names a transcript's speaker from the line above", async () => {
    const { snippet } = await bestOf(
      `**Priya** 00:12:01\n${filler(9)} I adopted a beagle last week.`,
      'beagle',
      { charsEach: 50 },
    );
    expect(snippet).toBe('Priya 00:12:01 … I adopted a beagle last week.');
  });

  const ITEMS = '- a1\n- a2\n- a3\n- grapes';
  const NESTED = ITEMS.replaceAll('- ', '  - ');
  const TESTED = 'These were tested by the vet, and we now know that they are';

  test.each([
    [`${TESTED} not\nsafe for dogs:\n\n${ITEMS}`, `${TESTED} not safe for dogs: … `],
    [`- ${TESTED} safe\n  for nobody:\n${NESTED}`, `${TESTED} safe for nobody: … `],
    [`- Allowed\n  - water\n\n  Forbidden:\n${NESTED}`, 'Forbidden: … '],
    [`Dogs must never eat these.\n\n${ITEMS}`, 'Dogs must never eat these. … '],
    [`- water\nand milk\n${ITEMS}`, ''],
    [`2026-03-14\n${ITEMS}`, '2026-03-14 … '],
    [`Ann is allergic to:\n* peanuts\n\n\n${ITEMS}`, ''],
  ])('gives an item of %j its own lead, and all of it', async (text, lead) => {
    expect((await bestOf(text, 'grapes')).snippet).toBe(`${lead}a2\na3\ngrapes`);
  });

  test.each([
    ['Priya Rao  10:32 AM\n', 'Priya Rao 10:32 AM'],
    ['**Priya** 00:12:01\n\n', 'Priya 00:12:01'],
    ['Ann 00:01\nHello.\nSpeaker 2 00:15\n', 'Speaker 2 00:15'],
    ['Priya Rao\n  10:32 AM\n', 'Priya Rao 10:32 AM'],
    ['Priya Rao\n10:32\nI was late.\n10:35\n', 'Priya Rao 10:32'],
    ['2026-03-14\nDue 2026-09-01\n', '2026-03-14'],
    ['2026-03-14\nRain.\n15 March\n', '15 March'],
    ['2026-03-14\n', '2026-03-14'],
    ['Saturday, 14 March 2026\n\n', 'Saturday, 14 March 2026'],
    ['14/03/2024, 10:32 - Priya Rao: ', '14/03/2024, 10:32 - Priya Rao:'],
  ])('names the speaker of a turn of several lines after %j', async (opening, name) => {
    const { snippet } = await bestOf(`${opening}${filler(6, '\n')}\nI will take over payroll.`, 'payroll');
    expect(snippet.split(' … ')[0]).toBe(name);
  });

  test.each([
    [
      '## User\n\nHow long is the ferry?\n\n## Assistant\n\nIt depends on the wind. About two hours.',
      'About two hours.',
    ],
    [
      '1\n00:00:01.000 --> 00:00:05.000\nthe ferry\n\n2\n00:00:05.000 --> 00:00:08.000\nis late',
      'the ferry\nis late',
    ],
    ['| Item | Note | Qty |\n|-|-|-|\n| Ferry | Booked with Acme last week. | 40 |', 'last week. | 40'],
    ['Today:\n\n14:30 --> the ferry', '14:30 --> the ferry'],
  ])('holds the answer in %j', async (text, answer) => {
    expect((await bestOf(text, 'ferry')).snippet).toContain(answer);
  });

  const PARAGRAPHS = `${filler(12)}\n\n`.repeat(2);

  test.each([
    [`2026-03-01\n\nRain.\n\n2026-08-20\n\n${PARAGRAPHS}`, '2026-08-20 … '],
    [`**2026-08-20**\n\n${PARAGRAPHS}- `, '2026-08-20 … '],
    [`Ann: Well?\nDr. Lee: No.\nAnn: Why?\n\nDr. Lee: ${PARAGRAPHS}`, 'Dr. Lee: … '],
    [`${'**You:**\r\n\r\nWhy?\r\n\r\n**Bot:**\r\n\r\nSo.\r\n\r\n'.repeat(2)}${PARAGRAPHS}`, 'Bot: … '],
    [`Ann: Well?\nAnn: Why?\n\nBob: ${PARAGRAPHS}`, ''],
    [`Subject: Lunch?\nTo: Bob\n\n${PARAGRAPHS}`, ''],
    [`Ann Lee\n10:02\nHi.\n\nbob.stone\n10:05\n${PARAGRAPHS}`, 'bob.stone 10:05 … '],
    [`[1/3/26, 9:15] Tom: hi\n\u200e[1/3/26, 9:16] Al: ${PARAGRAPHS}`, '\u200e[1/3/26, 9:16] Al: … '],
    [`2026-03-14\n\nRain.\n\n2026-03-15 Sunday\n\n${PARAGRAPHS}`, '2026-03-15 … '],
    [`2026-03-14\n\n15 March was cold, they say.\n\n${PARAGRAPHS}`, ''],
    [`14 March 2026\n\nTrain left at 18:40\n\n${PARAGRAPHS}`, '14 March 2026 … '],
    [
      `2026-03-01\nAnn: Hi.\n\n2026-04-09\n${'Ann: Hi.\n'.repeat(150)}Bob: ${filler(9)} `,
      '2026-04-09 … Bob: … ',
    ],
    [`Ann 10:02\nHi.\n\n***\n\n${PARAGRAPHS}`, ''],
    [`00:03:10 Bob Stone\n${PARAGRAPHS}`, '00:03:10 Bob Stone … '],
    [`Helen wrote:\n> ${filler(12)}\n>\n> `, 'Helen wrote: … > '],
    [`Note: ${PARAGRAPHS}`, ''],
    [`2026-08-20\n\nRain.\n\n---\n\n${PARAGRAPHS}`, ''],
    [`2026-08-20\n\nRain.\n\n- - -\n\n${PARAGRAPHS}`, ''],
    [`2026-08-20\n\nRain.\n\n~~~\nls\n~~~\n\n${PARAGRAPHS}`, ''],
    ...[
      '03.09.26',
      'Tuesday 3rd',
      '**Tue 3/9**',
      '3.9.',
      '14-03',
      '15.3 Berlin',
      '2 Rioja 2019',
      'Tuesday (Berlin)',
      'Tuesday morning',
      'Sun morning walk',
      '3.3. Berlin',
      '14/3 rain',
      'Dienstag 3.3.',
    ].map((next) => [`2026-08-20\n\nRain.\n\n${next}\n\n${PARAGRAPHS}`, '']),
    ...[
      '3 mars 2026',
      '14-03-2026',
      '14. 3. 2026',
      '2026/3/14',
      'lundi 2 février 2026',
      'Freitag, 14. März 2025',
      '20 de febrero de 2025',
      '2025年3月2日',
    ].map((next) => [`2026-08-20\n\nRain.\n\n${next}\n\n${PARAGRAPHS}`, `${next} … `]),
    ...['Due 30 April 2026', '2026年3月20日是妈妈的生日'].map((line) => [
      `2026-08-20\n\n${line}\n\n${PARAGRAPHS}`,
      '2026-08-20 … ',
    ]),
    [
      `2026-08-20\n\nSunday was wet.\n\nSun was out\n\n2.5 kg flour\n\n555-1234\n\nPaid 12.50.\n\n${PARAGRAPHS}`,
      '2026-08-20 … ',
    ],
    [`- [[Aug 6th, 2021]]\n\t- Boats\n${`\t\t- ${filler(2)}\n`.repeat(6)}\t\t- `, 'Aug 6th, 2021 … Boats … '],
    [`- [[Aug 6th, 2021]]\n- Boats\n${`\t- ${filler(2)}\n`.repeat(6)}\t- `, 'Boats … '],
    [`2026-08-20\n\nRain.\n\n## Boats\n\n${PARAGRAPHS}`, ''],
    [`<del>It is red.</del> ${filler(12)} `, ''],
  ])('leads a later paragraph of %j with %j', async (above, lead) => {
    const sentence = 'I sold the kayak to a man in town.';
    expect((await bestOf(above + sentence, 'kayak', { charsEach: 60 })).snippet).toBe(lead + sentence);
  });

  test('does not pass off text under the title as that of another section', async () => {
    const text = '# Insurance\n\nThe excess is 500 now.\n\n## Old policy\n\nThe Aviva excess was 100.';
    expect(await bestOf(text, 'Aviva excess')).toMatchObject({
      section: 'Old policy',
      snippet: 'The Aviva excess was 100. … Insurance\nThe excess is 500 now.',
    });
  });

  test.each([
    [
      'warranty',
      `Ann: How long is the warranty?\nGreg: Yeah, so, um, good question. Let me just pull that up for you. Bear with me a moment. It is seven years.`,
      'seven years',
    ],
    [
      'starter acetone',
      '## You\n\nMy starter smells like acetone. What should I do about it?\n\n## ChatGPT\n\nFeed it twice a day.',
      'twice a day',
    ],
    [
      'ethanol',
      '## You\n\nHello.\n\n## Bot\n\nHi.\n\n## You\n\nTell me when ethanol boils.\n\n## Bot\n\nAt 78 degrees.',
      '78 degrees',
    ],
    [
      'tiramisu',
      '# Tiramisu\n\n![cover](tiramisu.png)\n\n## Ingredients\n\n- 500 g mascarpone\n- 4 eggs',
      '4 eggs',
    ],
  ])('goes on after the best sentence for %j while there is room', async (query, text, answer) => {
    expect((await bestOf(text, query)).snippet).toContain(answer);
  });

  test('does not go on under another parent heading', async () => {
    const text = '## Anna\n### Dose\nIbuprofen 200 mg.\n## Ben\n### Dose\nWarfarin 5 mg.';
    expect((await bestOf(text, 'ibuprofen')).snippet).toBe('Ibuprofen 200 mg.');
  });

  test('keeps to its room when the text under the title comes in many pieces', async () => {
    const pieces = Array.from({ length: 9 }, (_, at) => `- kayak ${at}\n- ## Trip ${at}\n\t- red kayak`);
    const text = `title:: ${'A long name '.repeat(4)}\n\n${pieces.join('\n')}`;
    expect((await bestOf(text, 'red kayak', { charsEach: 400 })).snippet.length).toBeLessThanOrEqual(400);
  });

  test('keeps to snippet_chars, whatever stands before its sentences', async () => {
    const { put, search } = openEngine();
    const block = fc.constantFrom(
      '# A rather long title of the page that is about boats\n',
      '## Log\n',
      '\n',
      'March 4, 2026 - by the lake\n',
      'Bob: It did. The red kayak sank. We swam.\n',
      '> [!note] Kayak care\n',
      '  - red paddle\n',
      '  - kayak cover. It is red.\n',
    );
    const keepsToIt = async (blocks: string[], charsEach: number) => {
      put({ boats: `---\ncolour: red\n---\n${blocks.join('')}` });
      const [{ snippet }] = await search('red kayak colour', 10, { charsEach });
      expect(snippet.length).toBeLessThanOrEqual(charsEach);
    };
    await fc.assert(fc.asyncProperty(fc.array(block), fc.integer({ min: 1, max: 160 }), keepsToIt), {
      seed: 1,
      numRuns: 500,
    });
  });

  test('keeps a sentence with long links whole', async () => {
    const link = `[plan](https://docs.example.com/d/${'a1'.repeat(80)}/edit)`;
    const text = `We do not ship the ${Array(4).fill(link).join(', ')} before the review.`;
    expect((await bestOf(text, 'review')).snippet).toBe(
      'We do not ship the plan, plan, plan, plan before the review.',
    );
  });

  test('is not from a section for the address in its heading', async () => {
    const text =
      '## [2.49.0](https://a.example/v2.48.0...v2.49.0)\n- Icons\n\n## [2.48.0](https://a.example)\n- Printing';
    expect((await bestOf(text, '2.48.0')).section).toBe('2.48.0');
  });

  test('is named after the headings above its own, which may turn its meaning', async () => {
    const text = '## Rejected\n\n### Option B\n\nWe move to Aurora.';
    expect((await bestOf(text, 'aurora')).section).toBe('Rejected > Option B');
  });

  test('is named after the day that it stands under, and after no more parents than fit', async () => {
    expect((await bestOf('## 2024-05-12\n### Vet\nA ferret.', 'ferret')).section).toBe('2024-05-12 > Vet');
    const text = `## Ferret\n### ${'глава '.repeat(12)}\n#### Vet\nIt cost 50.`;
    expect((await bestOf(text, 'ferret cost')).section).toBe('Ferret > Vet');
  });

  test.each([
    ['- ## Beds\n\t- carrots\n- a ferret', undefined],
    ['## Farm\n- ### Beds\n\t- carrots\n- a ferret', 'Farm'],
    ['## Farm\n- ### Beds\n- a ferret', 'Farm > Beds'],
    ['- ## Farm\n\t- ## Beds\n\t\t- carrots\n\t- a ferret', 'Farm'],
    ['- ## 2024\n- ### Vet\n\t- a ferret', '2024 > Vet'],
  ])('of %j is in the section %j', async (text, section) => {
    expect((await bestOf(text, 'ferret')).section).toBe(section);
  });

  test('is a heading whose bullet has nothing under it', async () => {
    expect((await bestOf('- a\n\t- ## Call Xavier\n- milk', 'Xavier')).snippet).toMatch(/^Call Xavier/);
  });

  test.each([
    ['> Shall we sell the ferry?\n\nNo, never.', '> Shall we sell the ferry?\nNo, never.'],
    ['> > Sell the ferry.\n> Why?', '>> Sell the ferry.\n> Why?'],
    [`> ${TESTED} on the ferry\nno they are not`, `> ${TESTED} on the ferry\nno they are not`],
    ['> We should sell the ferry. It is far too old.', '> We should sell the ferry. It is far too old.'],
    ['- > Sell the ferry.', '> Sell the ferry.'],
    ['>500 took the ferry.', '>500 took the ferry.'],
  ])('shows what is quoted in %j', async (text, snippet) => {
    expect((await bestOf(text, 'ferry')).snippet).toBe(snippet);
  });

  test.each([
    [`> ${filler(9)} `, '> '],
    [`> [!warning]\n> ${filler(9)}\n> `, '[!warning] … > '],
    [`> [!warning]\n> - ${filler(9)}\n> - `, '[!warning] … > '],
    [`> [!failure] Rejected\n> - ${filler(9)}\n> - `, 'Rejected … > '],
    ['> [!tip] Go by train if you can\n\n', ''],
    [`Never run this:\n\n\`\`\`\n${filler(9, '\n')}\n`, 'Never run this: … '],
    [`See [[Shop|the shop]].\na | b\n--- | ---\n${'- | -\n'.repeat(9)}3 | `, 'a | b … 3 | '],
    [`**Raj** (00:55:12): ${filler(9)} `, 'Raj (00:55:12): … '],
    [`Raj de la Cruz: ${filler(9)} `, 'Raj de la Cruz: … '],
    [`王伟：${filler(9)} `, '王伟： … '],
    [`[10:32] <raj> ${filler(9)} `, '[10:32] <raj> … '],
    [`**2024-03-05**\n${filler(9)} `, '2024-03-05 … '],
    [`**5 March**\n- a\n\n**6 March**\n\n- ${filler(9)}\n- `, '6 March … '],
    [`**5 March**\n- a\n\nLater.\n\n- ${filler(9)}\n- `, '5 March … Later. … '],
  ])('keeps what heads or marks a sentence after %j', async (above, lead) => {
    const sentence = 'I took the ferry to the island.';
    const { snippet } = await bestOf(above + sentence, 'ferry', { charsEach: 50 });
    expect(snippet).toBe(lead + sentence);
  });

  test('keeps the mark of struck-out text that is clipped', async () => {
    const text = `~~${filler(5)} The ferry is at noon. ${filler(5)}~~`;
    expect((await bestOf(text, 'ferry', { charsEach: 50 })).snippet).toMatch(/^~~….*ferry/);
  });

  test('is the properties of a page that has nothing else', async () => {
    const text = '---\ntitle: Blade Runner\ndirector: "[[Ridley Scott]]"\nseen:\nrating: 7\n---\n';
    const [{ snippet }] = await openEngine({ text }).search('Blade Runner');
    expect(snippet).toBe('title: Blade Runner\ndirector: "Ridley Scott"\nrating: 7');
  });

  test('holds a property that is asked for, or a late item of one', async () => {
    const guests = Array.from({ length: 30 }, (_, n) => `  - Guest${n}\n`).join('');
    const text = `---\ndirector: Tarkovsky\nwith:\n${guests}  - Ermintrude\n---\nThe director shot it twice.`;
    expect((await bestOf(text, 'director')).snippet).toContain('Tarkovsky');
    expect((await bestOf(text, 'Ermintrude')).snippet).toContain('Ermintrude');
  });

  test.each([
    ['> ```\n> zebra(**a) + __b__\n> ```', '> zebra(**a) + __b__'],
    ['````\n```\n````\n\nA **zebra**.', '```\nA zebra.'],
    ['1. ```\n   ls\n   ```\n\nA **zebra**.', 'ls\nA zebra.'],
  ])('tells code from prose in %j', async (text, snippet) => {
    expect(await bestOf(text, 'zebra')).toMatchObject({ snippet });
  });

  test('holds the reply to a question that has the words', async () => {
    const text = `${filler(200, '\n')}\nAnn: What is your favourite film?\nBo: Alien, by a long way.\n${filler(200, '\n')}`;
    expect((await bestOf(text, 'favourite film')).snippet).toContain('film?\nBo: Alien, by a long way.');
  });

  test('says who spoke, where the start of the turn is left out', async () => {
    const { snippet } = await bestOf(`**Bo:** ${filler(9)} I adopted a beagle last week.`, 'beagle', {
      charsEach: 45,
    });
    expect(snippet).toBe('Bo: … I adopted a beagle last week.');
  });

  test('keeps code as it is written', async () => {
    expect((await bestOf('```py\n# zebra\nf(*a, **b)\n```', 'zebra')).snippet).toBe('# zebra\nf(*a, **b)');
  });

  test.each(['ß', 'e\u0301', 'ﬃ', '한', '𝐀', 'İ', 'concatenate'])(
    'finds its place in an endless sentence of %s',
    async (odd) => {
      const { snippet } = await bestOf(`${`${odd} `.repeat(900)}cat ${`${odd} `.repeat(900)}`, 'cat', {
        charsEach: 80,
      });
      expect(snippet).toMatch(/\bcat\b/);
      expect(snippet.length).toBeLessThanOrEqual(80);
    },
  );

  test('reaches a rare word in the middle of a huge page, after thousands of a common one', async () => {
    const { search } = openEngine({
      long: `${filler(9000, '\n')}\nA zebra came by.\n${filler(9000)}`,
      short: 'day',
    });
    expect((await search('day zebra'))[0].snippet).toContain('A zebra came by.');
  });

  test('is the start of a page that matches by its title, or only by a heading', async () => {
    expect((await bestOf(`# Zebra\n\nA striped horse of Africa. ${filler(300)}`, 'zebra')).snippet).toMatch(
      /^A striped/,
    );
    expect((await bestOf('# Zoo\n\n## Zebra\n', 'zebra')).snippet).toContain('Zebra');
  });
});

test('the likelier page gets more of the room, and every hit gets some', async () => {
  const sightings = Array.from({ length: 40 }, (_, at) => `A zebra crossed the river at ford ${at}.`).join(
    ' ',
  );
  const { search } = openEngine({
    likely: sightings,
    passing: sightings.replaceAll('zebra', 'goat'),
    other: 'Hay.',
  });
  const [likely, passing] = await search('zebra river', 10, { sharedBytes: 600 });
  expect(passing.snippet).toMatch(/^A goat crossed the river at ford \d+\.$/);
  expect(likely.snippet.length).toBeGreaterThan(450);
  expect(likely.snippet.length + passing.snippet.length).toBeLessThanOrEqual(600);
});
