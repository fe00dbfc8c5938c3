import { clip, fitting, type Listing, squeezed } from './compact.ts';
import type { Get } from './get.ts';

const PAGE_SIZE = 100;
const MAX_PAGES = 10;
const BODY_CHARS = 12_000;
const COMMENT_CHARS = 4000;
/** GitHub serves no more of a search than this. */
const SEARCH_DEPTH = 1000;

type User = { login: string } | null;

interface Issue {
  number: number;
  title: string;
  state: string;
  state_reason?: string | null;
  comments?: number;
  body?: string | null;
  user: User;
  labels: (string | { name?: string })[];
  assignees?: User[] | null;
  html_url: string;
  updated_at: string;
  pull_request?: { merged_at?: string | null };
}

interface PullRequest extends Issue {
  draft?: boolean;
  review_comments?: number;
  merged: boolean;
  mergeable: boolean | null;
  head: { label: string; sha: string };
  base: { ref: string };
  requested_reviewers?: User[] | null;
  requested_teams?: { slug: string }[] | null;
}

interface Comment {
  user: User;
  body?: string;
  created_at?: string;
  /** The file that a review comment is on. */
  path?: string;
}

interface Review extends Comment {
  state: string;
  submitted_at?: string;
  commit_id: string | null;
}

/** GitHub's own name for a deleted account. */
const loginOf = (user: User): string => user?.login ?? 'ghost';
const hasNextPage = (headers: Headers): boolean => headers.get('link')?.includes('rel="next"') ?? false;

interface Pages<Item> {
  items: Item[];
  /** How many come before the first that was read. */
  skipped: number;
  more: boolean;
}

/** A list comes oldest first. Where its `total` is known and too large, the last pages are read. */
async function readAll<Item>(get: Get, path: string[], total = 0): Promise<Pages<Item>> {
  const items: Item[] = [];
  const lastPage = Math.max(MAX_PAGES, Math.ceil(total / PAGE_SIZE));
  const skipped = (lastPage - MAX_PAGES) * PAGE_SIZE;
  for (let page = lastPage - MAX_PAGES + 1; ; page++) {
    const { body, headers } = await get<Item[]>(path, { per_page: PAGE_SIZE, page });
    items.push(...body);
    if (!hasNextPage(headers) || page === lastPage) return { items, skipped, more: hasNextPage(headers) };
  }
}

function summarise(issue: Issue): object {
  return {
    number: issue.number,
    title: issue.title,
    state: issue.pull_request?.merged_at ? 'merged' : issue.state,
    state_reason: issue.state_reason ?? undefined,
    is_pull_request: issue.pull_request && true,
    author: loginOf(issue.user),
    assignees: issue.assignees?.map(loginOf),
    labels: issue.labels.map((label) => (typeof label === 'string' ? label : label.name)),
    updated_at: issue.updated_at,
    url: issue.html_url,
  };
}

/** The latest comments that fit beside their subject, oldest first. */
function discussion(
  comments: Comment[],
  skipped: number,
  subject: object,
): { results: object[]; left_out: number } {
  const spoken = comments
    .filter(({ body }) => body)
    .map(({ user, created_at: at = '', path, body }) => ({
      author: loginOf(user),
      at,
      file: path,
      text: clip(body, COMMENT_CHARS),
    }))
    .toSorted((a, b) => a.at.localeCompare(b.at));
  const results = fitting(spoken.toReversed(), subject).toReversed();
  return { results, left_out: skipped + spoken.length - results.length };
}

/** Each reviewer's standing verdict. A later comment leaves an approval, or a request for changes, standing. */
function verdicts(reviews: Review[], headSha: string): object[] {
  const standing = new Map<string, Review>();
  for (const review of reviews) {
    const reviewer = loginOf(review.user);
    if (review.state !== 'COMMENTED' || !standing.has(reviewer)) standing.set(reviewer, review);
  }
  return [...standing].map(([reviewer, { state, submitted_at: at, commit_id: commit }]) => ({
    reviewer,
    verdict: state.toLowerCase(),
    at,
    on_latest_commit: commit === headSha,
  }));
}

export async function searchIssues(get: Get, query: string, limit: number, page: number): Promise<Listing> {
  type Found = {
    total_count: number;
    incomplete_results: boolean;
    items: (Issue & { repository_url: string })[];
  };
  // Only the advanced search reads brackets, AND and OR. Others avoid it: there `repo:a repo:b` finds nothing.
  const isAdvanced = /[()]|\b(?:AND|OR)\b/.test(query.replaceAll(/"[^"]*"/g, ''));
  const { body } = await get<Found>(['search', 'issues'], {
    q: query,
    advanced_search: isAdvanced ? 'true' : undefined,
    per_page: limit,
    page,
  });
  const results = body.items.map((issue) => ({
    repo: issue.repository_url.split('/').slice(-2).join('/'),
    ...summarise(issue),
  }));
  return squeezed({
    results,
    total: body.total_count,
    cut_short: body.incomplete_results || page * limit < body.total_count,
    next_page: page * limit < Math.min(body.total_count, SEARCH_DEPTH) ? page + 1 : undefined,
  });
}

export async function readIssue(get: Get, repo: string, number: number): Promise<Listing> {
  const path = ['repos', ...repo.split('/'), 'issues', String(number)];
  const { body: issue } = await get<Issue>(path);
  const comments = await readAll<Comment>(get, [...path, 'comments'], issue.comments);
  const subject = { ...summarise(issue), text: clip(issue.body, BODY_CHARS) };
  const said = discussion(comments.items, comments.skipped, subject);
  return { ...subject, ...said, cut_short: comments.more || said.left_out > 0 };
}

export async function readPullRequest(get: Get, repo: string, number: number): Promise<Listing> {
  const under = (kind: string, ...rest: string[]): string[] => [
    'repos',
    ...repo.split('/'),
    kind,
    String(number),
    ...rest,
  ];
  const { body: pull } = await get<PullRequest>(under('pulls'));
  const [reviews, comments, lineComments, files] = await Promise.all([
    readAll<Review>(get, under('pulls', 'reviews')),
    readAll<Comment>(get, under('issues', 'comments'), pull.comments),
    readAll<Comment>(get, under('pulls', 'comments'), pull.review_comments),
    get<{ filename: string; additions: number; deletions: number }[]>(under('pulls', 'files'), {
      per_page: PAGE_SIZE,
    }),
  ]);
  // A pending review is its author's own draft.
  const submitted = reviews.items.filter(({ state }) => state !== 'PENDING');
  // GitHub files each reply in a review's thread as a review, the author's too.
  const byOthers = submitted.filter(({ user }) => !user || user.login !== pull.user?.login);
  const reviewTexts = submitted.map((review) => ({ ...review, created_at: review.submitted_at }));
  const moreFiles = hasNextPage(files.headers);

  const subject = {
    ...summarise(pull),
    state: pull.merged ? 'merged' : pull.state,
    draft: pull.draft,
    mergeable: pull.mergeable,
    branch: `${pull.head.label} into ${pull.base.ref}`,
    text: clip(pull.body, BODY_CHARS),
    verdicts: verdicts(byOthers, pull.head.sha),
    verdicts_cut_short: reviews.more,
    awaiting_review: [
      ...(pull.requested_reviewers ?? []).map(loginOf),
      ...(pull.requested_teams ?? []).map(({ slug }) => `team ${slug}`),
    ],
    files: files.body.map(
      ({ filename, additions, deletions }) => `${clip(filename, 200)} +${additions} -${deletions}`,
    ),
    files_cut_short: moreFiles,
  };
  const said = discussion(
    [...comments.items, ...lineComments.items, ...reviewTexts],
    comments.skipped + lineComments.skipped,
    subject,
  );
  return {
    ...subject,
    ...said,
    cut_short: reviews.more || comments.more || lineComments.more || moreFiles || said.left_out > 0,
  };
}
