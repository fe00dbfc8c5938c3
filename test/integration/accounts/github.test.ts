import { expect, test } from 'vitest';
import { startWithAccounts } from '../../support/accounts/connected.ts';
import { anIssue, aPullRequest } from '../../support/accounts/github.ts';
import { standIn } from '../../support/accounts/stand-in.ts';

const PULL = '/repos/acme/app/pulls/7';
const SEVEN = { repo: 'acme/app', number: 7 };
const review = (login: string, state: string, more = {}) => ({
  user: { login },
  state,
  body: '',
  commit_id: 'head',
  ...more,
});

test('a search is read page by page', async () => {
  const { github, read } = await startWithAccounts();
  github.found = [
    anIssue(1),
    anIssue(2, { state: 'closed', pull_request: { merged_at: '2026-01-02T10:00:00Z' } }),
    anIssue(3),
  ];
  expect(await read('github_search', { query: 'is:issue', limit: 2 })).toMatchObject({
    results: [
      { repo: 'acme/app', number: 1, labels: ['bug'] },
      { state: 'merged', is_pull_request: true },
    ],
    cut_short: true,
    next_page: 2,
  });
  expect(await read('github_search', { query: 'is:issue', limit: 2, page: 2 })).toMatchObject({
    results: [{ number: 3 }],
    cut_short: false,
  });
});

test('a long issue keeps its latest comments, and says how many it left out', async () => {
  const { github, read } = await startWithAccounts();
  github.resources['/repos/acme/app/issues/7'] = anIssue(7, { user: null });
  github.resources['/repos/acme/app/issues/7/comments'] = Array.from({ length: 250 }, (_, n) => ({
    user: { login: 'ann' },
    body: `${n} ${'x'.repeat(500)}`,
  }));
  const issue = await read('github_issue', SEVEN);
  expect(issue).toMatchObject({ author: 'ghost', cut_short: true, left_out: 250 - issue.comments.length });
  expect(issue.comments.at(-1).text).toMatch(/^249 /);
});

test("a reviewer's verdict stands through later comments, on any page of reviews", async () => {
  const { github, read } = await startWithAccounts();
  github.resources[PULL] = aPullRequest(7);
  github.resources[`${PULL}/reviews`] = [
    review('approver', 'APPROVED', { commit_id: 'old' }),
    review('convinced', 'CHANGES_REQUESTED'),
    review('dismissed', 'DISMISSED'),
    ...Array.from({ length: 150 }, () => review('approver', 'COMMENTED')),
    review('convinced', 'APPROVED'),
    review('convinced', 'PENDING', { body: 'a draft' }),
    review('talker', 'COMMENTED'),
    review('ann', 'COMMENTED'),
  ];
  expect(await read('github_pull_request', SEVEN)).toMatchObject({
    verdicts: [
      { reviewer: 'approver', verdict: 'approved', on_latest_commit: false },
      { reviewer: 'convinced', verdict: 'approved', on_latest_commit: true },
      { reviewer: 'dismissed', verdict: 'dismissed' },
      { reviewer: 'talker', verdict: 'commented' },
    ],
    comments: [],
    cut_short: false,
  });
});

test('a list of reviews that is cut short says so', async () => {
  const { github, read } = await startWithAccounts();
  github.resources[PULL] = aPullRequest(7);
  github.resources[`${PULL}/reviews`] = Array.from({ length: 1001 }, () => review('bot', 'COMMENTED'));
  expect(await read('github_pull_request', SEVEN)).toMatchObject({
    verdicts_cut_short: true,
    cut_short: true,
  });
});

test('a renamed repository is followed, and a redirect to another host is not', async () => {
  const { github, read, client } = await startWithAccounts();
  const elsewhere = await standIn(() => ({ body: anIssue(8) }));
  github.resources['/repositories/1/issues/7'] = anIssue(7);
  github.moved = {
    '/repos/acme/app/issues/7': `${github.service.origin}/repositories/1/issues/7`,
    '/repos/acme/app/issues/8': elsewhere.origin,
  };
  expect(await read('github_issue', SEVEN)).toMatchObject({ number: 7 });
  expect(await client.refusal('github_issue', { ...SEVEN, number: 8 })).toMatchObject({
    error: 'unavailable',
  });
  expect(elsewhere.requests).toEqual([]);
});

test('a pull request names the people and the teams that it waits for', async () => {
  const { github, read } = await startWithAccounts();
  github.resources[PULL] = {
    ...aPullRequest(7),
    requested_reviewers: [{ login: 'bo' }],
    requested_teams: [{ slug: 'core' }],
  };
  expect((await read('github_pull_request', SEVEN)).awaiting_review).toEqual(['bo', 'team core']);
});

test('redirects that go round in a circle are given up', async () => {
  const { github, client } = await startWithAccounts();
  github.moved = { '/repos/acme/app/issues/7': '/repos/acme/app/issues/7' };
  expect((await client.refusal('github_issue', SEVEN)).message).toContain('HTTP 301');
});

test('a search that GitHub refuses says how to mend it', async () => {
  const { github, client } = await startWithAccounts();
  for (const [message, suggestion] of [
    [
      'The listed users and repositories cannot be searched either because the resources do not exist',
      'one owner',
    ],
    ["Query must include 'is:issue' or 'is:pull-request'", 'Add is:issue'],
    ['The search is longer than 256 characters.', 'fewer words'],
  ]) {
    github.service.instead = { status: 422, body: { message: 'Validation Failed', errors: [{ message }] } };
    expect((await client.refusal('github_search', { query: 'x' })).suggestion).toContain(suggestion);
  }
});

test('a search with brackets asks for the advanced search, and a plain one does not', async () => {
  const { github, read } = await startWithAccounts();
  await read('github_search', { query: 'is:issue (label:bug OR label:crash)' });
  await read('github_search', { query: 'is:issue repo:a/b repo:a/c "open()"' });
  const asked = github.service.requests.slice(-2).map(({ url }) => url.searchParams.get('advanced_search'));
  expect(asked).toEqual(['true', null]);
});

test.for([
  ['over a thousand comments', 1200, 'Short'],
  ['text that must be escaped', 60, '{"path": "C:\\app", "ok": "no"}\n'.repeat(380)],
  ['Chinese text', 60, '漢'.repeat(12_000)],
] as const)('the latest comment is kept, and the rest counted, with %s', async ([, total, body]) => {
  const { github, read } = await startWithAccounts();
  github.resources['/repos/acme/app/issues/7'] = anIssue(7, { body, comments: total });
  github.resources[PULL] = { ...aPullRequest(7), body, comments: total };
  github.resources[`${PULL}/files`] = Array.from({ length: 100 }, (_, n) => ({
    filename: `${'folder/'.repeat(15)}${n}`,
    additions: 1,
    deletions: 1,
  }));
  github.resources['/repos/acme/app/issues/7/comments'] = Array.from({ length: total }, (_, n) => ({
    user: { login: 'ann' },
    body: `${n + 1} ${body.slice(0, 400)}`,
  }));
  for (const tool of ['github_issue', 'github_pull_request']) {
    const { comments, left_out: leftOut } = await read(tool, SEVEN);
    expect(comments.at(-1).text).toBe(`${total} ${body.slice(0, 400)}`.trim());
    expect(comments.length + leftOut).toBe(total);
  }
});

test('an issue says why it was closed, and is not taken for a missing pull request', async () => {
  const { github, read, client } = await startWithAccounts();
  github.resources['/repos/acme/app/issues/7'] = anIssue(7, { state: 'closed', state_reason: 'not_planned' });
  expect(await read('github_issue', SEVEN)).toMatchObject({ state_reason: 'not_planned' });
  expect((await client.refusal('github_pull_request', SEVEN)).suggestion).toContain('github_issue');
});

test('a page too large for one answer keeps every result and its link, and says that it was cut', async () => {
  const { github, read } = await startWithAccounts();
  const labels = Array.from({ length: 40 }, (_, n) => `area/component-${n}`);
  github.found = Array.from({ length: 50 }, (_, n) => anIssue(n, { labels }));
  expect(await read('github_search', { query: 'is:issue', limit: 50 })).toMatchObject({
    results: github.found.map(({ title, html_url: url }) => ({ title, url })),
    cut_short: true,
  });
});
