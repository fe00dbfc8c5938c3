import { hash } from 'node:crypto';
import { posix } from 'node:path';
import { AppError } from '../../../contract/errors.ts';
import type { NewTimelineEntry } from '../../../markdown/add-timeline-entry.ts';
import { namesBlock } from '../../../markdown/anchors.ts';
import { replaceWhole } from '../../../markdown/literal-edits.ts';
import { appendUnder, mergeInto } from '../../../markdown/merge-into.ts';
import { setProperties } from '../../../markdown/set-properties.ts';
import { localDay } from '../../local-day.ts';
import { parseRevision } from '../../queries/page-part.ts';
import { dailyNotePath } from '../../daily-note.ts';
import type { TextEdit } from './edited-text.ts';
import type { Job, Planned, Target, Written } from './job.ts';
import { fromTemplate, type Templated } from './templates.ts';
import {
  assertNamesMarkdown,
  assertWritable,
  findPage,
  isOpen,
  nameToTell,
  type OpenPage,
  openOrPlace,
  openPage,
  pathFor,
} from './open-page.ts';
import { assertRevision, rewriteText, workOn } from './rewrite-page.ts';
import { inboxSource, mayOnlyAdd } from '../rights.ts';

export interface Revised extends Target {
  expectedRevision?: string | undefined;
}

interface Put extends Revised {
  content: string;
  template?: string | undefined;
  allowEmpty?: boolean | undefined;
}

function assertMayAlter({ actor }: Job): void {
  if (actor.inboxOnly && !actor.ask) throw mayOnlyAdd();
}

function assertReplaceable(job: Job, page: OpenPage, { content, expectedRevision, allowEmpty }: Put): void {
  if (expectedRevision === undefined) {
    throw new AppError(
      'revision_required',
      `The page "${nameToTell(job, page.source.id, page.path)}" exists, and replacing it needs expected_revision.`,
      'Use edit_page to change part of it, or read it with get_page and pass its revision, or choose another slug.',
    );
  }
  if (parseRevision(expectedRevision).part) {
    throw new AppError(
      'revision_conflict',
      'This revision came with only a part of the page, so replacing the page would lose the rest.',
      'Use edit_page, which accepts this revision.',
    );
  }
  assertRevision(page, expectedRevision);
  if (content.trim() === '' && !allowEmpty) {
    throw new AppError(
      'invalid_params',
      'Empty content would blank the page.',
      'Use delete_page, or pass allow_empty.',
    );
  }
}

type MaybeTemplated = Planned<Written<Templated | undefined>>;

export async function put(job: Job, input: Put): Promise<MaybeTemplated> {
  const place = await (input.expectedRevision === undefined ? openOrPlace : findPage)(job, input);
  if (!place || !isOpen(place)) assertNamesMarkdown(input.slug);
  // A revision means that the page was read. If it is gone since, it must not come back unasked.
  if (!place)
    throw new AppError(
      'page_not_found',
      'There is no such page.',
      'To create it, leave out expected_revision.',
    );
  if (input.template && isOpen(place)) {
    throw new AppError(
      'page_exists',
      'A page already has this slug, and a template is only for a new one.',
      'Choose another slug, or use edit_page.',
    );
  }
  const bullet = place.source.kind === 'logseq';
  const templated = await fromTemplate(job, place, input.template, (text) =>
    mergeInto(text, input.content, { bullet }),
  );
  if (templated) return templated;
  const { answer, ...plan } = await rewriteText(job, place, (text, page) => {
    const replaced = replaceWhole(text, input.content);
    if (!page || replaced === text) return replaced;
    assertMayAlter(job);
    assertReplaceable(job, page, input);
    return replaced;
  });
  // The client has just sent the whole page, however long.
  return { ...plan, answer: { ...answer, revision: parseRevision(answer.revision).revision } };
}

export async function edit(job: Job, input: Revised & TextEdit): Promise<Planned> {
  const { edits, replaceSection, append, properties, expectedRevision } = input;
  const appends = !edits && !replaceSection && !properties;
  // Literal edits and a named section say their own place. Added text can go under a link's heading, but not in a block.
  const takesAnchor = (anchor: string): boolean => !append || !namesBlock(anchor);
  const page = await openPage(job, { ...input, takesAnchor });
  // First, since the other refusal suggests appending, which works only where the client may write.
  await assertWritable(job, page);
  if (!appends) assertMayAlter(job);
  const { part } = parseRevision(expectedRevision ?? '');
  const setting = { anchor: page.anchor, logseq: page.source.kind === 'logseq', part };
  const plan = await rewriteText(job, page, (text) => {
    assertRevision(page, expectedRevision);
    return workOn(job, text.length, 'editedText', text, input, setting);
  });
  return { ...plan, appends };
}

interface Capture {
  content: string;
  to: 'inbox' | 'daily';
  /** YYYY-MM-DD. */
  date?: string | undefined;
  heading?: string | undefined;
  title?: string | undefined;
  slug?: string | undefined;
  source?: string | undefined;
  type?: string | undefined;
}

const TITLE_CHARS = 60;

/** A title as a file name that every system takes and a wikilink can hold. */
function nameFor(title: string): string {
  const words = title.replaceAll(/[<>:"/\\|?*#^[\]\p{Cc}\s]+/gu, ' ');
  return Array.from(words)
    .slice(0, TITLE_CHARS)
    .join('')
    .replaceAll(/^[\s.]+|[\s.]+$/g, '');
}

/** Never replaces: where the page exists, the text goes below what is there. */
export async function capture(
  job: Job,
  { content, to, date, heading, title, slug, source: named, type }: Capture,
): Promise<MaybeTemplated> {
  const { now } = job.actor;
  const source = inboxSource(job.actor, named);
  const name = nameFor(title ?? '') || `${localDay(now)}-${hash('sha256', content).slice(0, 8)}`;
  const day = date ? Date.parse(`${date}T12:00`) : now;
  const path = to === 'daily' ? dailyNotePath(source, day) : pathFor(posix.join(source.inboxFolder, name));
  const place = await openOrPlace(job, slug ? { slug, source: named } : { slug: path, source: source.id });
  if (slug && !isOpen(place)) assertNamesMarkdown(slug);
  const logseq = place.source.kind === 'logseq';
  const options = { bullet: logseq };
  const templated = await fromTemplate(job, place, undefined, (text) =>
    appendUnder(text, heading, content, options),
  );
  if (templated) return templated;
  const plan = await rewriteText(job, place, (text, page) => {
    if (to === 'daily' || heading)
      return workOn(job, text.length, 'appendUnder', text, heading, content, options);
    const note = content.endsWith('\n') ? content : `${content}\n`;
    const fresh = type ? setProperties(note, { type }, { logseq }) : note;
    if (!page || text === fresh) return fresh;
    return workOn(job, text.length, 'editedText', text, { append: { text: content } }, { logseq });
  });
  return { ...plan, appends: true };
}

export async function addToTimeline(job: Job, input: Target & { entry: NewTimelineEntry }): Promise<Planned> {
  return rewriteText(job, await openPage(job, input), (text) =>
    workOn(job, text.length, 'addTimelineEntry', text, input.entry),
  );
}
