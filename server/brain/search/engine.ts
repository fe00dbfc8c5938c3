import type { SemanticState } from '../../contract/calls/sources.ts';
import type { Database } from '../../platform/sqlite.ts';
import type { Analyzed } from './analyze.ts';
import type { Catalog, Mask, Pause } from './catalog.ts';
import { LANGUAGES } from './languages.ts';
import { Meaning, type MeaningSettings } from './meaning/meaning.ts';
import { rank, type RankBy, type Ranking } from './rank.ts';
import { tidyAtRest } from './store/tidy-at-rest.ts';
import { WordIndex } from './store/word-index.ts';

export type { Ranking } from './rank.ts';
export type { Searchable } from './analyze.ts';
export type { MeaningSettings } from './meaning/meaning.ts';
export type { Catalog, Mask, Neighbour, Scored } from './catalog.ts';

/** Raise it when the tables, or the way that text becomes words, change: the index is then rebuilt. */
export const SEARCH_FORMAT = 6;

/** Lives in the index worker and keeps its own tables in `index.db`. */
export interface SearchEngine {
  /** `put` and `remove` run inside the catalog's transaction, and count at once. */
  put(id: number, analyzed: Analyzed): void;
  remove(id: number): void;
  /** Called just before that transaction commits. */
  commit(): void;
  /** Between transactions, repeat this short step until it gives false, and memory stays bounded. */
  makeRoom(): boolean;
  /** Called after that transaction has failed. */
  rollback(): void;
  /** Several wordings of one question are ranked each alone, and fused. */
  rank(wordings: string | string[], mask: Mask, limit: number, pause: Pause, by?: RankBy): Promise<Ranking>;
  /** How many of these pages are in each language, commonest first. */
  languagesIn(mask: Mask): { name: string; pages: number }[];
  configure(settings: MeaningSettings): void;
  semantic(): SemanticState;
  close(): Promise<void>;
}

interface Needs {
  db: Database;
  catalog: Catalog;
  onSemanticChange: (state: SemanticState) => void;
  /** Whether this thread has other long work, which tidying must not slow down. */
  isBusy: () => boolean;
}

export function openSearchEngine({ db, catalog, onSemanticChange, isBusy }: Needs): SearchEngine {
  const index = new WordIndex(db);
  const meaning = new Meaning(db, index, catalog, onSemanticChange);
  const tidying = tidyAtRest(() => index.tidy(), isBusy);
  return {
    put(id, analyzed) {
      index.put(id, analyzed);
      meaning.pageChanged(id);
    },
    remove(id) {
      index.remove(id);
      meaning.pageChanged(id);
    },
    commit() {
      tidying.postpone();
      meaning.wake();
    },
    makeRoom: () => index.makeRoom(),
    rollback() {
      index.load();
      meaning.restart();
    },
    rank: (wordings, mask, limit, pause, by = 'words and meaning') =>
      rank({ index, catalog, meaning, pause, by }, [wordings].flat(), mask, limit),
    languagesIn(mask) {
      const { languages, lengths } = index.pages;
      const counts = [...LANGUAGES, 'other'].map((name) => ({ name, pages: 0 }));
      for (let id = 0; id < mask.length; id++) {
        const count = mask[id] && lengths[id] ? counts[languages[id] ?? 0] : undefined;
        if (count) count.pages++;
      }
      return counts.filter(({ pages }) => pages > 0).sort((a, b) => b.pages - a.pages);
    },
    configure: (settings) => meaning.configure(settings),
    semantic: () => meaning.state,
    async close() {
      tidying.stop();
      await meaning.stop();
      index.close();
    },
  };
}
