import type { PageKey } from '../../../contract/calls/activity.ts';
import { AppError } from '../../../contract/errors.ts';
import { type Dialect, marksOf } from '../../../markdown/parse-page.ts';
import { isPrivateTag } from '../../../markdown/privacy.ts';
import type { Properties } from '../../../markdown/property-values.ts';
import { isTagOrBelow, type TagRename } from '../../../markdown/rename-tag.ts';
import type { FileRow } from '../../catalog/catalog.ts';
import type { PageFilter } from '../../catalog/page-filter.ts';
import { mayHold, type Need } from '../../catalog/text-signatures.ts';
import { slugOf } from '../../formats/slug.ts';
import { holdsLinks, isEditable } from '../../formats/table.ts';
import { textOf } from '../../gate/page-text.ts';
import { withoutTemplates } from '../../queries/filter.ts';
import { choosePages } from '../../queries/select/select.ts';
import { sieveFor } from '../../sieve.ts';
import { takingTurns } from '../../sync/walk.ts';
import { mayNotWrite } from '../rights.ts';
import { bytesWritten, type Step } from '../step.ts';
import { assertOneChange, privacyRefusal } from './guard-text.ts';
import { hiddenPages, MOST_UNSEEN } from './hidden-pages.ts';
import type { Job, Planned } from './job.ts';
import { dialectOf } from './link-targets.ts';
import { isWritable, nameToTell, type OpenPage, openPages, stepFor } from './open-page.ts';
import type { Replacement } from './replace-text.ts';
import { guarded, workOn } from './rewrite-page.ts';

export type ManyEdit = { replace: Replacement } | { renameTag: TagRename } | { properties: Properties };

export interface EditMany {
  filter: Pick<PageFilter, 'source' | 'folder' | 'tag'>;
  where?: string | undefined;
  edit: ManyEdit;
  dryRun?: boolean | undefined;
}

export interface EditedMany {
  total: number;
  /** The first of them. */
  pages: PageKey[];
  /** The first of the chosen canvases and bases that the edit is about. Clients cannot write those. */
  readOnly: PageKey[];
  /** After a dry run, why the real one would not be made at once. */
  warning?: string;
}

/** One of the three edits, ready to run on any page. */
interface Editor {
  summary: string;
  /** What a page must hold to be changed at all. */
  need: Need;
  apply(text: string, dialect: Dialect): Promise<string>;
}

const LISTED_PAGES = 100;
const QUOTED_CHARS = 60;

const quoted = (text: string): string =>
  `"${text.length > QUOTED_CHARS ? `${text.slice(0, QUOTED_CHARS)}…` : text}"`;

/** The tags in a base's `file.hasTag("a", "b")` and `tags.contains("a")`. */
function tagsFilteredBy(text: string): string[] {
  const calls = text.match(/(?:hasTag|tags\.contains\w{0,3})\([^()\n]*/g) ?? [];
  return calls.flatMap((call) => Array.from(call.matchAll(/["']#?([^"',]+)["']/g), ([, tag = '']) => tag));
}

async function editorFor(job: Job, edit: ManyEdit): Promise<Editor> {
  if ('replace' in edit) {
    const { replace } = edit;
    const [{ replacer }, { needOf }] = await Promise.all([
      import('./replace-text.ts'),
      import('../../pattern.ts'),
    ]);
    return {
      summary: `Replace ${quoted(replace.pattern)} with ${quoted(replace.with)}`,
      apply: replacer(replace),
      need: needOf(replace.pattern.normalize(), replace),
    };
  }
  if ('renameTag' in edit) {
    const { from, to } = edit.renameTag;
    if (isPrivateTag(from) || isPrivateTag(to))
      throw privacyRefusal('The tag #private hides pages, so no tag is renamed to it or from it.');
    return {
      summary: `Rename #${from} to #${to}`,
      apply: (text, dialect) => workOn(job, text.length, 'renameTag', text, edit.renameTag, dialect),
      need: from.normalize(),
    };
  }
  const { properties } = edit;
  const changes = Object.entries(properties).map(([key, value]) =>
    value === null
      ? `${key} removed`
      : `${key}: ${quoted(String(JSON.stringify(value)).replaceAll('"', ''))}`,
  );
  return {
    summary: `Set properties (${changes.join(', ')})`,
    apply: (text, dialect) =>
      workOn(job, text.length, 'setProperties', text, properties, { ...dialect, refusesInlineFields: true }),
    need: { all: [] },
  };
}

/** Signatures let many pages through, and a look at the text costs a tenth of parsing it. */
async function filesThatMayMeet({ parts }: Job, ids: number[], need: Need): Promise<FileRow[]> {
  const sieve = sieveFor(need);
  const pause = takingTurns();
  const files: FileRow[] = [];
  for (const id of ids) {
    await pause();
    const file = parts.catalog.byId(id);
    // A page has no text here while it is being saved, and is then waited for like any other.
    const page = file && textOf(parts, file);
    if (file && (!page || sieve.test(page.text.normalize()))) files.push(file);
  }
  return files;
}

async function candidates(job: Job, { filter, where, edit }: EditMany, need: Need): Promise<FileRow[]> {
  const { parts, sight, actor } = job;
  // A page that the index has not met yet would be left out.
  for (const { source } of sight.fence) await parts.scanners.get(source)?.catchUp();
  const chosen = await choosePages(parts, sight, { filter, where, now: actor.now });
  const readable = sight.mask('search');
  // A template has the properties of the pages made from it, and would pass for one of them, as it does not in `query`.
  const likely =
    'properties' in edit
      ? withoutTemplates(parts, sight, readable, filter)
      : await mayHold(parts.sql, readable, need, takingTurns());
  const ids = chosen.filter((id) => likely[id]);
  const files = await filesThatMayMeet(job, ids, need);
  return files.sort((a, b) => (a.path < b.path ? -1 : 1));
}

async function stepOf(job: Job, page: OpenPage, edit: ManyEdit, editor: Editor): Promise<Step | undefined> {
  try {
    const text = await editor.apply(page.text, dialectOf(page.source));
    if (text === page.text) return undefined;
    if (!job.actor.ask && !isWritable(job, page)) throw mayNotWrite(job.actor, page.source.id);
    if (!('properties' in edit))
      await workOn(job, text.length, 'assertNoSideEffect', page.text, text, {
        path: page.path,
        nearMiss: page.nearMiss,
      });
    return stepFor(page, await guarded(job, page, text));
  } catch (error) {
    if (!(error instanceof AppError)) throw error;
    throw new AppError(
      error.code,
      `Nothing was changed, because of "${nameToTell(job, page.source.id, page.path)}". ${error.message}`,
      `${error.code === 'permission_denied' ? '' : `${error.remedy} `}To leave that page out, pass folder, tag or where.`,
      { cause: error },
    );
  }
}

/** The hidden pages that the edit would have changed. `where` cannot be asked of them, so it is passed over. */
async function unseenPages(job: Job, { filter, where, edit }: EditMany): Promise<PageKey[]> {
  if (where && 'properties' in edit) return [];
  const editor = await editorFor(job, edit);
  const { tag, folder = '' } = filter;
  const unseen: PageKey[] = [];
  for (const source of job.actor.sources.filter(({ id }) => id === (filter.source ?? id))) {
    for await (const { file, text } of hiddenPages(job, source, folder, editor.need)) {
      if (unseen.length === MOST_UNSEEN) return unseen;
      if (tag && !marksOf(text).tags.some((each) => isTagOrBelow(tag, each))) continue;
      // A failure here must not tell the client of the page.
      const edited = await editor.apply(text, dialectOf(source)).catch(() => undefined);
      if (edited !== text) unseen.push({ source: source.id, slug: slugOf(file.path) });
    }
  }
  return unseen;
}

async function readOnlyPages(
  { sight }: Job,
  files: FileRow[],
  edit: ManyEdit,
  editor: Editor,
): Promise<PageKey[]> {
  if ('properties' in edit) return [];
  const others = files.filter(({ path }) => holdsLinks(path) && !isEditable(path)).slice(0, LISTED_PAGES);
  const pages: PageKey[] = [];
  for (const { file, text } of await sight.read(others, { willQuote: true })) {
    const filtersByTag =
      'renameTag' in edit && tagsFilteredBy(text).some((tag) => isTagOrBelow(edit.renameTag.from, tag));
    if (!filtersByTag && (await editor.apply(text, {})) === text) continue;
    const { source, slug } = sight.summary(file);
    pages.push({ source, slug });
  }
  return pages;
}

/** One edit on every chosen page that it changes. */
export async function editMany(job: Job, input: EditMany): Promise<Planned<EditedMany>> {
  const editor = await editorFor(job, input.edit);
  const files = await candidates(job, input, editor.need);
  const steps: Step[] = [];
  let bytes = 0;
  for await (const page of openPages(job, files)) {
    const step = await stepOf(job, page, input.edit, editor);
    if (!step) continue;
    steps.push(step);
    bytes += bytesWritten([step]);
    assertOneChange(steps.length, bytes);
  }
  const listed = steps
    .slice(0, LISTED_PAGES)
    .flatMap(({ source, to }) => job.parts.catalog.at(source, to ?? '') ?? []);
  const pages = listed.map((file) => job.sight.summary(file)).map(({ source, slug }) => ({ source, slug }));
  const answer = {
    total: steps.length,
    pages,
    readOnly: await readOnlyPages(job, files, input.edit, editor),
  };
  if (steps.length === 0) return { kind: 'edit', steps, answer };
  if (input.dryRun) return { kind: 'edit', steps: [], rehearsed: steps, answer };
  return { kind: 'edit', steps, answer, summary: editor.summary, unseen: await unseenPages(job, input) };
}
