import { expect, test } from 'vitest';
import { startWithAccounts } from '../../support/accounts/connected.ts';

const mail = (id: string, headers: string[], body: string, more = {}) => ({
  id,
  threadId: 't1',
  raw: `${['From: Ann <ann@example.com>', ...headers].join('\r\n')}\r\n\r\n${body}`,
  ...more,
});

test('a search gives decoded headers and snippets, page by page', async () => {
  const { google, read } = await startWithAccounts();
  google.mail = ['1', '2', '3'].map((id) =>
    mail(id, ['Subject: =?UTF-8?B?Q2Fmw6k=?='], 'budget', { snippet: 'Ann&#39;s &lt;plan&gt;' }),
  );
  const first = await read('gmail_search', { query: 'budget', limit: 2 });
  expect(first.results[0]).toMatchObject({
    thread_id: 't1',
    from: 'Ann <ann@example.com>',
    subject: 'Café',
    snippet: "Ann's <plan>",
  });
  expect(first).toMatchObject({ results: { length: 2 }, cut_short: true });
  expect(
    await read('gmail_search', { query: 'budget', limit: 2, page_token: first.next_page_token }),
  ).toMatchObject({ results: { length: 1 }, cut_short: false });
});

test('a search that finds nothing is an empty list, also when Gmail sends no body', async () => {
  const { google, read } = await startWithAccounts();
  expect(await read('gmail_search', { query: 'nothing' })).toEqual({ results: [], cut_short: false });
  google.service.instead = { status: 204 };
  expect(await read('gmail_search', { query: 'nothing' })).toEqual({ results: [], cut_short: false });
});

test('a thread decodes charsets, turns HTML into text and names attachments', async () => {
  const { google, read } = await startWithAccounts();
  google.mail = [
    mail(
      '1',
      ['Content-Type: text/plain; charset=iso-8859-1', 'Content-Transfer-Encoding: quoted-printable'],
      'Gr=FC=DFe',
    ),
    mail(
      '2',
      ['Content-Type: text/html'],
      '<style>p{}</style><table><tr><td>Room</td><td>4 &amp; 5</td></tr></table><img src="https://t.example/p">',
    ),
    mail(
      '3',
      ['Content-Type: multipart/mixed; boundary=b'],
      '--b\r\n\r\nSee this\r\n--b\r\nContent-Type: application/pdf\r\nContent-Disposition: attachment; filename="plan.pdf"\r\n\r\n%PDF\r\n--b--',
    ),
  ];
  const { results } = await read('gmail_thread', { thread_id: 't1' });
  expect(results.map(({ text }) => text)).toEqual(['Grüße', 'Room | 4 & 5', 'See this']);
  expect(results[2].attachments).toEqual(['plan.pdf']);
});

test("a large message's text is read without its attachments", async () => {
  const { google, read } = await startWithAccounts();
  const parts = [
    { mimeType: 'text/plain', body: { data: Buffer.from('The film').toString('base64url') } },
    { mimeType: 'video/mp4', filename: 'film.mp4', body: { attachmentId: 'a' } },
  ];
  google.mail = [mail('1', ['Subject: Film'], '', { sizeEstimate: 24_000_000, parts })];
  expect((await read('gmail_thread', { thread_id: 't1' })).results).toMatchObject([
    { subject: 'Film', text: 'The film', attachments: ['film.mp4'] },
  ]);
});

test('a long thread comes in parts that together hold every message', async () => {
  const { google, read } = await startWithAccounts();
  google.mail = Array.from({ length: 30 }, (_, n) => mail(`m${n}`, [`Subject: ${n}`], 'word '.repeat(1000)));
  const subjects = [];
  for (let offset = 0; offset !== undefined;) {
    const part = await read('gmail_thread', { thread_id: 't1', offset });
    expect(JSON.stringify(part).length).toBeLessThan(60_000);
    subjects.push(...part.results.map(({ subject }) => Number(subject)));
    offset = part.next_offset;
  }
  expect(subjects).toEqual([...google.mail.keys()]);
});

test('a thread id stays one segment of the path', async () => {
  const { google, client } = await startWithAccounts();
  expect(await client.refusal('gmail_thread', { thread_id: '../settings/filters?x' })).toMatchObject({
    error: 'not_found',
  });
  expect(google.service.requests.at(-1).url.pathname).toBe(
    '/gmail/v1/users/me/threads/..%2Fsettings%2Ffilters%3Fx',
  );
  expect(await client.refusal('gmail_thread', { thread_id: '..' })).toMatchObject({
    error: 'invalid_params',
  });
});

test('a message that is malformed or has gone spoils no other', async () => {
  const { google, read } = await startWithAccounts();
  const nested = Array.from(
    { length: 300 },
    (_, n) => `Content-Type: multipart/mixed; boundary=b${n}\r\n\r\n--b${n}\r\n`,
  );
  google.mail = [
    { id: '1', threadId: 't1', raw: `${nested.join('')}\r\nDeep` },
    mail('2', [], 'budget', { gone: true }),
    mail('3', [], 'budget'),
  ];
  expect((await read('gmail_thread', { thread_id: 't1' })).results.map(({ text }) => text)).toEqual([
    expect.stringContaining('cannot be read'),
    '[deleted]',
    'budget',
  ]);
  expect((await read('gmail_search', { query: 'budget' })).results).toHaveLength(1);
});

test('text that is left out is said to be', async () => {
  const { google, read } = await startWithAccounts();
  google.mail = [
    mail('1', ['Content-Type: text/html'], `Hi<!--${'x'.repeat(500_000)}-->Sign by Friday`),
    mail('2', [], '', {
      sizeEstimate: 5e6,
      parts: [{ mimeType: 'text/plain', body: { attachmentId: 'a' } }],
    }),
  ];
  expect((await read('gmail_thread', { thread_id: 't1' })).results.map(({ text }) => text)).toEqual([
    'Hi [cut short]',
    '[too long to read here]',
  ]);
});

test("a date in a search means the owner's midnight", async () => {
  const { google, read } = await startWithAccounts();
  const midnight = (day: number) => new Date(2026, 2, day).getTime() / 1000;
  const untouched = '"due after:2026/03/01 " after:2026/02/30 newer_than:2d after:1767348000';
  await read('gmail_search', {
    query: `after:2026/03/16 (before:2026-3-17 OR older:03/18/2026) ${untouched}`,
  });
  expect(google.service.requests.at(-1).url.searchParams.get('q')).toBe(
    `after:${midnight(16)} (before:${midnight(17)} OR before:${midnight(18)}) ${untouched}`,
  );
});

test('a thread leaves out trash and spam as Gmail does, and marks them when it has nothing else', async () => {
  const { google, read } = await startWithAccounts();
  google.mail = ['INBOX', 'TRASH', 'SPAM'].map((label) => mail(label, [], label, { labelIds: [label] }));
  expect(await read('gmail_thread', { thread_id: 't1' })).toMatchObject({
    results: [{ text: 'INBOX' }],
    left_out_as_trash_or_spam: 2,
  });
  google.mail.shift();
  expect((await read('gmail_thread', { thread_id: 't1' })).results).toMatchObject([
    { in_trash: true },
    { spam: true },
  ]);
});

test('a long thread does not spend quota on messages that it cannot give', async () => {
  const { google, read } = await startWithAccounts();
  google.mail = Array.from({ length: 20 }, (_, n) => mail(`m${n}`, [], 'word '.repeat(2000)));
  const { results } = await read('gmail_thread', { thread_id: 't1' });
  const fetched = google.service.requests.filter(({ url }) => url.pathname.includes('/messages/'));
  expect(fetched.length).toBeLessThanOrEqual(results.length + 2);
});

const part = (mimeType: string, text: string) => ({
  mimeType,
  body: { data: Buffer.from(text).toString('base64url') },
});
const multipart = (id: string, kind: string, ...parts: [string, string][]) =>
  mail(
    id,
    [`Content-Type: multipart/${kind}; boundary=b`],
    `${parts.map(([type, text]) => `--b\r\nContent-Type: ${type}\r\n\r\n${text}\r\n`).join('')}--b--`,
  );

test('a message gives the same words, whether or not a photo makes it large', async () => {
  const { google, read } = await startWithAccounts();
  const cases: [string, [string, string][], RegExp][] = [
    [
      'mixed',
      [
        ['text/plain', 'The kitchen:'],
        ['image/jpeg', 'x'],
        ['text/plain', 'It costs 4,200.'],
      ],
      /^The kitchen:\s+It costs 4,200.$/,
    ],
    [
      'mixed',
      [
        ['text/plain', '\r\n'],
        ['image/jpeg', 'x'],
        ['text/plain', 'Below it'],
      ],
      /^Below it$/,
    ],
    [
      'mixed',
      [
        ['text/html', '<a href="https://x.example">Pay</a>'],
        ['text/plain', 'Footer'],
      ],
      /Pay.*\s+Footer$/,
    ],
    [
      'alternative',
      [
        ['text/plain', 'This mail needs an HTML viewer.'],
        [
          'text/html',
          '<p>Your flight BA117 leaves Heathrow at 08:25. Please be at the gate in good time.</p>',
        ],
      ],
      /^Your flight BA117 .* good time.$/,
    ],
    [
      'alternative',
      [
        ['text/plain', 'The sale ends on Friday at noon.'],
        [
          'text/html',
          '<img src="cid:a"><a href="https://list.example/unsubscribe/from/all/of/our/many/lists/at/once">Stop</a>',
        ],
      ],
      /^The sale ends on Friday at noon.$/,
    ],
  ];
  for (const [kind, parts, words] of cases) {
    const large = [{ mimeType: `multipart/${kind}`, parts: parts.map(([type, text]) => part(type, text)) }];
    google.mail = [multipart('1', kind, ...parts), mail('2', [], '', { sizeEstimate: 3e6, parts: large })];
    const { results } = await read('gmail_thread', { thread_id: 't1' });
    expect(results.map(({ text }) => text)).toEqual([
      expect.stringMatching(words),
      expect.stringMatching(words),
    ]);
  }
});

test('Windows-1252 keeps its euro sign, quotes and dashes, also when it is called Latin-1', async () => {
  const { google, read } = await startWithAccounts();
  google.mail = ['windows-1252', 'iso-8859-1'].map((charset) =>
    mail(
      charset,
      [`Subject: =?${charset}?Q?=8050?=`, `Content-Type: text/plain; charset=${charset}`],
      'It\x92s 9\x9611',
    ),
  );
  const whole = { subject: '€50', text: 'It’s 9–11' };
  expect((await read('gmail_thread', { thread_id: 't1' })).results).toMatchObject([whole, whole]);
});

test('tracking links do not crowd out the end of a long message', async () => {
  const { google, read } = await startWithAccounts();
  const link = `https://shop.example/${'a'.repeat(700)}`;
  google.mail = [mail('1', [], `${`Item ${link}\r\n`.repeat(40)}Total 80`), mail('2', [], link)];
  expect((await read('gmail_thread', { thread_id: 't1' })).results.map(({ text }) => text)).toEqual([
    `${`Item ${link}\n`.repeat(3)}${'Item https://shop.example/…\n'.repeat(37)}Total 80`,
    link,
  ]);
});

test.for(['\xe6\xbc\xa2', '"', '<'])(
  'a message too large for one answer is cut, and stays JSON: %j',
  async (character) => {
    const { google, read } = await startWithAccounts();
    const long = mail('1', ['Content-Type: text/plain; charset=utf-8'], character.repeat(19_000));
    google.mail = [long, mail('2', [], 'Next')];
    expect(await read('gmail_thread', { thread_id: 't1' })).toMatchObject({
      results: [{ from: 'Ann <ann@example.com>', text: expect.stringContaining('[cut short]') }],
      cut_short: true,
      next_offset: 1,
    });
  },
);

test('a search keeps every row of a large page, and marks a draft', async () => {
  const { google, read } = await startWithAccounts();
  google.mail = Array.from({ length: 25 }, (_, n) =>
    mail(`m${n}`, [`Subject: ${'漢'.repeat(400)}`], 'budget', {
      threadId: `t${n}`,
      snippet: '漢'.repeat(200),
      labelIds: ['DRAFT'],
    }),
  );
  expect((await read('gmail_search', { query: 'budget', limit: 25 })).results).toMatchObject(
    google.mail.map(({ threadId }) => ({ thread_id: threadId, draft: true })),
  );
});

test('an account without a mailbox is not blamed on the search', async () => {
  const { google, client } = await startWithAccounts();
  google.service.instead = { status: 400, body: { error: { message: 'Mail service not enabled' } } };
  expect((await client.refusal('gmail_search', { query: 'a' })).message).toContain('no Gmail mailbox');
});
