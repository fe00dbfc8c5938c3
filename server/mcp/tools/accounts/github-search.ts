import { z } from 'zod';
import { searchIssues } from '../../../accounts/github.ts';
import { defineAccountTool, SearchText } from './account-tool.ts';

export const githubSearch = defineAccountTool({
  name: 'github_search',
  title: 'Search GitHub',
  description:
    "Search issues or pull requests. Read a result with github_issue or github_pull_request. Private repositories outside the token's one owner are left out unsaid.",
  account: 'github',
  input: z.object({
    query: SearchText.min(1).describe(
      "GitHub's search syntax, with is:issue or is:pull-request, such as: is:pull-request review-requested:@me",
    ),
    limit: z.int().min(1).max(50).default(20),
    page: z.int().min(1).default(1),
  }),
  read: ({ query, limit, page }, { accounts, signal }) =>
    accounts.github.reading(signal, (get) => searchIssues(get, query, limit, page)),
});
