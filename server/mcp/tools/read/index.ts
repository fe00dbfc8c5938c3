import type { Tool } from '../../tool.ts';
import { fetchPage } from './fetch.ts';
import { getAttachment } from './get-attachment.ts';
import { getOverview } from './get-overview.ts';
import { getPage } from './get-page.ts';
import { getStats } from './get-stats.ts';
import { getTimeline } from './get-timeline.ts';
import { getVersions } from './get-versions.ts';
import { grep } from './grep.ts';
import { getBacklinks, getLinks } from './links.ts';
import { listPages } from './list-pages.ts';
import { listTasks } from './list-tasks.ts';
import { query } from './query.ts';
import { search } from './search.ts';

export const readTools: Tool[] = [
  search,
  fetchPage,
  query,
  getPage,
  listPages,
  listTasks,
  grep,
  getOverview,
  getAttachment,
  getLinks,
  getBacklinks,
  getTimeline,
  getVersions,
  getStats,
];
