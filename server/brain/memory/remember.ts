import { posix } from 'node:path';
import { AppError } from '../../contract/errors.ts';
import type { NewFact } from '../../markdown/edit-facts.ts';
import { oneLine } from '../../markdown/lines.ts';
import { belongsToPlugin } from '../../markdown/plugin-data.ts';
import type { Page } from '../queries/read.ts';
import { atMostOne } from '../queries/refusals.ts';
import { timestamp } from '../timestamp.ts';
import { isEditable } from '../formats/table.ts';
import type { BrainView } from '../view/view.ts';
import type { Origin } from '../changes/client-writes.ts';
import { factsAbout, findEntity } from './find-entity.ts';
import { MEMORY_PAGE, type Outcome, outcomeOf, repeats, says } from '../changes/fact-identity.ts';
import { aboutContext, entitySlugOf, factId } from './stored-fact.ts';

export interface RememberInput extends Pick<
  NewFact,
  'claim' | 'kind' | 'provenance' | 'visibility' | 'validUntil'
> {
  entity: string | undefined;
  source: string | undefined;
}

export interface Remembered {
  id: string;
  status: Outcome['status'];
  status_text: string;
  entity_slug: string | null;
  valid_until: string | null;
}

/** Stores a fact on its entity's page where the caller may write that, and else on the inbox's memory page. */
export async function remember(view: BrainView, input: RememberInput, origin: Origin): Promise<Remembered> {
  const entity = input.entity ? await findEntity(view, input.entity, input.source) : undefined;
  const page = entity?.page;
  // A fact on the wrong person's page is worse than a question.
  if (page) atMostOne([page, ...entity.rivals]);
  const takesFacts = page && isEditable(page.path) && !belongsToPlugin(page.text);
  const ownPage = takesFacts && view.mayWrite(page) ? page : undefined;
  const home = ownPage ?? memoryPage(view, input.source, page);
  const fact: NewFact = {
    ...input,
    claim: oneLine(input.claim),
    provenance: oneLine(input.provenance),
    validFrom: timestamp(view.now()),
    context: entity && !ownPage ? aboutContext(entity.name, page, home.source) : '',
  };

  const same = (await factsAbout(view, entity)).filter((old) => says(old, fact, view.now()));
  if (same[0] && fact.visibility === 'private') throw storedOpenly(same[0].page.slug);
  const known = same.find((old) => repeats(old, fact, view.now()));
  if (known && (known.page.source !== home.source || known.page.slug !== home.slug)) {
    return answer(view, known.page, outcomeOf('duplicate', known));
  }
  const contexts = ownPage ? undefined : [fact.context, known?.context ?? fact.context];
  const storing = { source: home.source, slug: home.slug, fact, contexts };
  const written = await view.write('storeFact', storing, origin).catch((error: unknown) => {
    throw error instanceof AppError && error.code === 'permission_denied' ? nowhereToStore() : error;
  });
  return answer(view, written, written.result);
}

function storedOpenly(slug: string): AppError {
  return new AppError(
    'invalid_params',
    `This fact is already on the page "${slug}", where apps can read it. Nothing was changed.`,
    'Change "world" to "private" in its row with edit_page, or ask the user to. A forgotten fact stays readable.',
  );
}

function nowhereToStore(): AppError {
  return new AppError(
    'permission_denied',
    'This connection may write neither the entity’s page nor the memory page in the inbox.',
    'Name an entity whose page it may write, or ask the user to let it write to the inbox.',
  );
}

/** In the entity's own source if the caller may write there, so that the link to its page resolves. */
function memoryPage(
  view: BrainView,
  named: string | undefined,
  page: Page | undefined,
): { source: string; slug: string } {
  const within = (id: string | undefined): { source: string; slug: string } => {
    const { source, folder } = view.inbox(id);
    return { source, slug: posix.join(folder, MEMORY_PAGE) };
  };
  const near = within(named ?? page?.source);
  return view.mayWrite({ source: near.source, path: `${near.slug}.md` }) ? near : within(named);
}

function answer(view: BrainView, page: Pick<Page, 'source' | 'slug' | 'path'>, outcome: Outcome): Remembered {
  const { status, key, validUntil } = outcome;
  return {
    id: factId(view, page, key),
    status,
    status_text: `${status === 'inserted' ? 'Saved' : 'Already known,'} on the page "${page.slug}".`,
    entity_slug: entitySlugOf(outcome, page),
    valid_until: validUntil,
  };
}
