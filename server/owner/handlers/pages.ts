import { abilitiesOf } from '../../access/abilities.ts';
import type { Caller } from '../../access/caller.ts';
import { type Stop, stopOf } from '../../access/standing.ts';
import type { pageCalls, Trial } from '../../contract/calls/pages.ts';
import { parseInput } from '../../contract/errors.ts';
import { LIMITS } from '../../contract/limits.ts';
import type { Handlers } from '../../contract/owner-calls.ts';
import { obstacleTo } from '../../contract/permission.ts';
import { TOOLS } from '../../mcp/tools/index.ts';
import { search } from '../../mcp/tools/read/search.ts';
import { transportOf } from '../../oauth/admit.ts';
import { findConnection } from '../../oauth/lookup.ts';
import { Refusal } from '../../oauth/refusal.ts';
import type { Parts } from '../parts.ts';

const PREVIEW_CHARS = 240;

interface Found {
  results: { source_id: string; slug: string; title: string; snippet: string }[];
}

export function pageHandlers({ context, brain, accounts }: Parts): Handlers<typeof pageCalls> {
  const { store, now } = context;

  /** A caller that holds the grant on trial, and what would stop its calls. */
  function standIn({ grant, connectionId = '' }: Trial): { caller: Caller; stop: Stop | null } {
    const connection = findConnection(store.state, connectionId);
    const caller: Caller = {
      transport: transportOf(connection),
      grant,
      clientId: '',
      clientName: 'Preview',
      connectionId,
      redirectHost: null,
      person: null,
      tokenExpiresAt: null,
      connectionEndsAt: null,
      current: () => caller,
    };
    return { caller, stop: stopOf(connection, store.state, now()) };
  }

  return {
    async 'pages.abilities'(trial) {
      const { dailyNotePath } = await import('../../brain/daily-note.ts');
      const { caller, stop } = standIn(trial);
      const abilities = abilitiesOf(caller, {
        sources: store.state.sources,
        tools: TOOLS,
        dailyNoteOf: (source) => dailyNotePath(source, now()),
      });
      const counts = abilities.reads.length > 0 ? await brain.view(caller).count() : [];
      const pages = counts.reduce((sum, each) => sum + each.pages, 0);
      return { ...abilities, pages, stopped: stop && new Refusal(stop).toJSON() };
    },
    async 'pages.preview'({ query, ...trial }, signal) {
      const { caller, stop } = standIn(trial);
      if (stop || obstacleTo(search, caller)) return [];
      const input = parseInput(search.input, {
        query: query.slice(0, LIMITS.queryChars),
        snippet_chars: PREVIEW_CHARS,
      });
      const found = (await search.run(input, {
        caller,
        view: brain.view(caller),
        accounts,
        guide: context.store.state.settings.guide,
        signal,
      })) as Found;
      return found.results.map(({ source_id: source, slug, title, snippet }) => ({
        source,
        slug,
        title,
        snippet,
      }));
    },
    'pages.cited': ({ ref }) => brain.cited.page(ref),
    'cited.links': ({ ref, targets }) => brain.cited.links(ref, targets),
    'cited.image': ({ ref }) => brain.cited.image(ref),
  };
}
