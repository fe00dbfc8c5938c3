import type { PageKey } from '../../contract/calls/activity.ts';
import { AppError, type Failure } from '../../contract/errors.ts';

export interface PageSummary extends PageKey {
  /** From the source's folder, with forward slashes and the extension, as the disk spells it. */
  path: string;
  title: string;
  type: string;
  tags: string[];
  date: string | null;
  updatedAt: number;
}

/** How much of a page a caller was given, from least to most. */
const DEPTHS = ['name', 'snippet', 'full'] as const;
export type Depth = (typeof DEPTHS)[number];

/** A page that passed the gate. */
export interface Shown extends PageKey {
  depth: Depth;
  /** False for a row that a tool may yet drop, as when its answer is full. */
  isCertain: boolean;
}

/** The pages that passed the gate during one call, each once. */
export interface ShownPages {
  add: (page: Shown) => void;
  all(): Shown[];
  /** Those that reached the client: each certain one, and each whose slug stands in the answer's JSON. */
  leftIn(answer: string): Shown[];
}

export function shownPages(): ShownPages {
  const pages = new Map<string, Shown>();
  return {
    add({ source, slug, depth, isCertain }) {
      const key = `${source}/${slug}`;
      const known = pages.get(key);
      const wasDeeper = known && DEPTHS.indexOf(known.depth) > DEPTHS.indexOf(depth);
      pages.set(key, {
        source,
        slug,
        depth: wasDeeper ? known.depth : depth,
        isCertain: isCertain || known?.isCertain === true,
      });
    },
    all: () => [...pages.values()],
    leftIn: (answer) =>
      [...pages.values()].filter(
        ({ slug, isCertain }) => isCertain || answer.includes(JSON.stringify(slug).slice(1, -1)),
      ),
  };
}

/** How a call ended, and the pages that passed the gate on the way. A refusal can name pages too. */
export type Seen<Answer> = {
  shown: Shown[];
  /** The granted sources whose folders cannot be found. */
  missing: string[];
} & ({ answer: Answer } | { failure: Failure });

/** The answer, or else the refusal thrown. */
export function answerIn<Answer>(seen: Seen<Answer>): Answer {
  if ('answer' in seen) return seen.answer;
  throw new AppError(seen.failure.error, seen.failure.message, seen.failure.remedy);
}
