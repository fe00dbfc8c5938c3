import { AppError } from '../../../contract/errors.ts';
import type { NewFact } from '../../../markdown/edit-facts.ts';
import { nearMissIn } from '../../../markdown/near-misses.ts';
import { marksOf } from '../../../markdown/parse-page.ts';
import type { Fact } from '../../../markdown/parsed-page.ts';
import type { Job, Planned, Target, Written } from './job.ts';
import { findPage, openOrPlace } from './open-page.ts';
import { rewritePage, rewriteText, workOn } from './rewrite-page.ts';
import { MEMORY_PAGE, factKey, factNotFound, type Outcome, outcomeOf, repeats } from '../fact-identity.ts';
import { NO_RELEASES } from '../../catalog/secrets.ts';

/** A row is Markdown like any other: `#private` or `[[Private]]` in one of its cells would hide the whole page. */
function assertStaysOpen(cells: string[]): void {
  const marks = marksOf(`| ${cells.join(' | ').replaceAll(/\s+/g, ' ')} |`);
  if (!marks.private && !nearMissIn(marks)) return;
  throw new AppError(
    'invalid_params',
    'This text would mark the whole page private.',
    'Reword it. To hide one fact, remember it with visibility "private".',
  );
}

const factsIn = (job: Job, text: string): Promise<Fact[]> => workOn(job, text.length, 'factsOf', text);

interface Storing extends Target {
  fact: NewFact;
  /** The contexts that a row on this page has when it is about the same entity. Any, on the entity's own page. */
  contexts: string[] | undefined;
}

/** Looks for the same fact in the very text that it changes, so that two calls at once store it once. */
export async function storeFact(
  job: Job,
  { fact, contexts, ...target }: Storing,
): Promise<Planned<Written<Outcome>>> {
  assertStaysOpen([fact.claim, fact.provenance, fact.context]);
  const isSame = (old: Fact): boolean =>
    repeats(old, fact, job.actor.now) && (contexts?.includes(old.context) ?? true);
  const plan = await rewritePage(job, await openOrPlace(job, target), async (page) => {
    const text = page?.text ?? `# ${MEMORY_PAGE}\n`;
    const old = (await factsIn(job, text)).find(isSame);
    if (old) return { text, result: outcomeOf('duplicate', old) };
    const added = await workOn(job, text.length, 'addFact', text, fact);
    // Its id comes from the row as clients will read it, with any secret masked.
    const visible = await workOn(job, added.length, 'visibleText', added, page?.releases ?? NO_RELEASES);
    const shown = fact.visibility === 'world' && (await factsIn(job, visible)).at(-1);
    return { text: added, result: outcomeOf('inserted', shown || fact) };
  });
  return { ...plan, appends: true };
}

export async function retireFact(
  job: Job,
  input: Target & { key: string; reason: string },
): Promise<Planned> {
  const { key, reason } = input;
  const page = await findPage(job, input);
  if (!page || !(await factsIn(job, page.text)).some((fact) => factKey(fact) === key)) throw factNotFound();
  assertStaysOpen([reason]);
  return rewriteText(job, page, (text) =>
    workOn(job, text.length, 'retireFact', text, key, reason, job.actor.now),
  );
}
