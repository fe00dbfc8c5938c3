import { describe, expect, test } from 'vitest';
import { hashWord } from '../../../server/brain/search/words.ts';
import { openEngine } from '../../support/search-engine.ts';

const OTHER = 'Nothing of the kind is on this page.';

describe('a page is found', () => {
  test.each([
    ['by another ending', 'She was running late', 'runs'],
    ['by a plural in -ies', 'One city', 'cities'],
    ['by the singular of a plural in -ies', 'Two cities', 'city'],
    ['by a short stem', 'We are using it', 'use'],
    ['without its accents', 'My résumé', 'resume'],
    ['in another Unicode form', 'Cafe\u0301 Straße Łódź', '"café strasse lodz"'],
    ['in full-width letters', 'Ｄｏｃｋｅｒ', 'docker'],
    ['across a soft hyphen', 'back\u00adlinks', '"backlinks"'],
    ['by a word beside curly quotes and dashes', '“zebra”—yes', 'zebra'],
    ['by the start of a word', 'About backlinks', 'backli'],
    ['with two letters swapped', 'About backlinks', 'bakclinks'],
    ['with the first two letters swapped', 'About backlinks', 'abcklinks'],
    ['with two slips in a long word', 'About authentication', 'authantikation'],
    ['by a query of stop words alone', 'To be, or to do', 'to be'],
    ['by an emoji', 'An 🐘 here', '🐘'],
    ['by its alias', '---\naliases: [Pachyderm]\n---\nBig', 'pachyderm'],
    ['by a property', '---\nclient: Initech\n---\nBig', 'initech'],
    ['in Japanese', '明天在東京用Docker開會', '東京'],
    ['by a Latin word inside Japanese', '明天在東京用Docker開會', 'docker'],
    ['by one Chinese character', '我的猫咪', '猫'],
    ['in Korean, without its particle', '회의록을 작성했다', '회의록'],
    ['in Thai', 'ฉันทำงานที่กรุงเทพ', 'ทำงาน'],
    ['in Russian, in another case', 'Мы говорили о новой книге', 'книгами'],
    ['in Russian, with е for ё', 'Ёлка', 'елка'],
    ['in German, by a plural', 'Das Haus ist alt und nicht sehr groß', 'Häuser'],
    ['in Spanish, by another tense', 'Los niños cantaban en la calle con sus amigos', 'cantar'],
    ['in Turkish, without its suffixes', 'Bu ve şu kitaplarımızda bir şey için', 'kitaplar'],
    ['in Greek, in another case', 'Η ιστορία της Ελλάδας', 'ΕΛΛΑΔΑ'],
    ['in Arabic, without article or vowels', 'ذهبت إلى المَكْتَبَة', 'مكتبة'],
    ['in Hebrew, behind a prefix', 'אנחנו גרים בירושלים', 'ירושלים'],
    ['in Hebrew, by another prefix', 'נסענו ולירושלים לא הגענו', 'בירושלים'],
    ['in Arabic, behind a prefix', 'زرت دمشق وبيروت', 'بيروت'],
    ['by an irregular form', 'We bought it', 'buy'],
    ['by the words inside an identifier', 'Call `refreshInvoiceCache()`', 'invoice cache'],
    ['by a word after an acronym', 'The HTTPServer class', 'server'],
    ['by a whole identifier', 'Call refreshInvoiceCache', 'refreshInvoiceCache'],
    ['by an identifier in another style', 'Call refresh_invoice_cache', 'invoiceCache'],
    ['by a measure without its space', 'A can of 330 ml', '330ml'],
    ['by a flight without its space', 'We are on LH 4021', 'LH4021'],
    ['by a flight with a space', 'We are on BA0117', 'BA 0117'],
    ['by a word without its hyphen', 'The Wi-Fi password', 'wifi'],
    ['by two words that it writes as one', 'The rollback failed', 'roll back'],
    ['by a word with a hyphen', 'The wifi password', 'Wi-Fi'],
    ['in Polish, which has no stemmer here', 'Mieszkam w Warszawie, często jeżdżę pociągiem', 'Warszawa'],
  ])('%s', async (_, text, query) => {
    expect(await openEngine({ page: text, other: OTHER }).find(query)).toEqual(['page']);
  });
});

test('C, C++ and C# are three words', async () => {
  const { find } = openEngine({ x: 'I write C.', y: 'I write C++.', z: 'I write C#.' });
  expect([await find('c'), await find('c++'), await find('C#')]).toEqual([['x'], ['y'], ['z']]);
});

test('nothing is guessed for a word that a page holds, but a star asks for completions', async () => {
  const { find } = openEngine({ x: 'cart', y: 'cartography', z: 'card' });
  expect(await find('cart')).toEqual(['x']);
  expect(await find('cart*')).toEqual(['x', 'y']);
});

test('a number or an id is not corrected to another', async () => {
  const { find } = openEngine({ page: 'Invoice 20417, ticket ab1234' });
  expect(await find('20418 ab1235')).toEqual([]);
});

test("one language's stemmer is not applied to another's pages", async () => {
  const { find } = openEngine({
    maize: 'The corn is in the field',
    street: 'The corner is near',
    de: 'Das ist nicht der Weg',
  });
  expect(await find('corner')).toEqual(['street']);
});

test('a quoted phrase alone finds only pages with those words in that order', async () => {
  const { find } = openEngine({ x: 'the state of the art', y: 'the art of the state', z: 'state art' });
  expect(await find('"state of the art"')).toEqual(['x']);
  expect(await find('“art of the state”')).toEqual(['y']);
  expect(await find('"art state"')).toEqual([]);
});

test.each([
  ['3.12.7', 'Now on 3.12.7.'],
  ['firmware 3.12.7', 'The firmware is v3.12.7 now.'],
  ['3.12.7', 'Get fw-3.12.7.bin'],
  ['3.12', 'Now on 3.12.7.'],
  ['AB-12', 'See ab-12.'],
  ['10.0.3.7', 'At 10.0.3.7:80'],
])('the code in %j is found as a unit, before its parts', async (query, text) => {
  const { find } = openEngine({
    decoy: 'Firmware AB: 3 units, 12 boxes, 7 days, 10 or 0 left. Then 7.12.3, and 12 more, 3 by 7.',
    page: `${OTHER} ${text} ${OTHER}`,
  });
  expect(await find(query)).toEqual(['page', 'decoy']);
});

test('a day in digits that no page holds is found in words', async () => {
  const engine = openEngine({
    april: '## April 10, 2025\nWe had lunch.',
    october: '## 2025-10-04\nWe had lunch.',
  });
  expect((await engine.find('2025-04-10'))[0]).toBe('april');
});

test('the stop words of a question’s own language count for nothing, though few pages are in it', async () => {
  const engine = openEngine({
    ...Object.fromEntries(Array.from({ length: 30 }, (_, at) => [at, OTHER])),
    war: 'Many were to die in the war.',
    house: 'Die Haustiere sind nicht erlaubt, und die Fenster sind alt. Wo die Post ist, steht auf der Tür.',
    tyres: 'Winterreifen bei Herrn Müller im Keller eingelagert, das ist für den Sommer.',
  });
  expect(await engine.find('Wo sind die Winterreifen?')).toEqual(['tyres']);
  expect(await engine.find('war die casualties')).toContain('war');
});

test.each(['7 May 2026', 'May 7th, 2026', 'the 7th of May', 'may 7'])(
  '%s finds that day in digits',
  async (day) => {
    const notes = (joint) =>
      Object.fromEntries(
        ['2026-05-06', '2026-05-07', '2026-05-17', '2026-07-05'].map((date) => [
          date.replaceAll('-', joint),
          date.endsWith('05-07') ? `We had lunch. ${OTHER}` : 'We had lunch.',
        ]),
      );
    for (const joint of ['-', '_'])
      expect((await openEngine(notes(joint)).find(`lunch on ${day}`))[0]).toBe(`2026${joint}05${joint}07`);
  },
);

test.each(['Jane 1', 'Mary 1', 'Jan 1:1', '1:1 Jan', 'version 1 may'])('%s is no day', async (query) => {
  const days = ['01', '03', '05'].map((month) => [`2026-${month}-01`, OTHER]);
  expect(await openEngine(Object.fromEntries(days)).find(query)).toEqual([]);
});

test('a short code that no page holds is not found by its digits', async () => {
  expect(
    await openEngine({ page: 'I bought 2 apples, 3 pears and 256 nuts.' }).find('2fa mp3 sha256'),
  ).toEqual([]);
});

test('a very long page with all the words comes before many short ones with some', async () => {
  const short = Array.from({ length: 300 }, (_, at) => [
    `p${at}`,
    at < 40 ? `A graph database, ${at}.` : OTHER,
  ]);
  const long = `${`${OTHER} `.repeat(20)}Initech runs on a graph database.`;
  const { find } = openEngine({ ...Object.fromEntries(short), long });
  expect((await find('Initech graph database'))[0]).toBe('long');
});

test("a phrase is not matched by a word that shares another's hash", async () => {
  let count = 0;
  while (hashWord(`w${count}`) !== hashWord('apple')) count++;
  const twin = `w${count}`;
  const { find } = openEngine({
    before: `A red ${twin}, and an apple.`,
    after: `An apple, and a red ${twin}.`,
    real: `A ${twin}, and a red apple.`,
  });
  expect(await find('"red apple"')).toEqual(['real']);
  expect((await find(`"red ${twin}"`)).sort()).toEqual(['after', 'before']);
});

test('beside other words, a phrase puts its pages first', async () => {
  const { find } = openEngine({ x: `A red apple. ${OTHER}`, y: 'apple pie, red pie, apple pie' });
  expect(await find('red apple pie')).toEqual(['y', 'x']);
  expect(await find('"red apple" pie')).toEqual(['x', 'y']);
});

test('stop words are passed over, unless they are names or acronyms', async () => {
  const { find } = openEngine({ x: 'the lunch or so', y: 'Will came in May', z: 'IT desk' });
  expect(await find('the desk OR in')).toEqual(['z']);
  expect(await find('lunch with Will')).toEqual(['x', 'y']);
  expect(await find('IT lunch')).toEqual(['z', 'x']);
});

test('in a query of two words, a stop word orders the pages that the other finds', async () => {
  const { find } = openEngine({
    x: 'A payment, and another payment.',
    y: 'We have saved for the down payment.',
    z: 'Prices went down.',
  });
  expect(await find('down payment')).toEqual(['y', 'x']);
});

test('a page that a query of two words names stays ahead of one that has its stop word', async () => {
  const { find } = openEngine({
    Lease: 'Signed in May.',
    diary: 'A call about lease terms, and about lease dates.',
    x: OTHER,
  });
  expect(await find('about lease')).toEqual(['Lease', 'diary']);
});

test('a stop word alone finds no page by its name, and chooses no sentence', async () => {
  const text = 'About the cat, and about the dog. A lease was signed. We asked about lease terms.';
  const { search } = openEngine({ About: 'Who we are.', text });
  const hits = await search('about lease', 10, { charsEach: 30 });
  expect(hits.map(({ snippet }) => snippet)).toEqual(['We asked about lease terms.']);
});

test('a page with one endless word is indexed', async () => {
  expect(await openEngine({ page: `${'я'.repeat(5_000_000)} zebra` }).find('zebra')).toEqual(['page']);
});
