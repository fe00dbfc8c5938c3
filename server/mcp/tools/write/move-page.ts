import { z } from 'zod';
import type { MovedLinks } from '../../../brain/changes/plan/move-files.ts';
import { isEditable } from '../../../brain/formats/table.ts';
import { ALTERS, defineTool } from '../../tool.ts';
import { optionalText, slug } from '../read/params.ts';
import { answerOf, originOf } from './answer.ts';
import { writeInput } from './params.ts';

const LISTED_PAGES = 100;

const withoutEndSlash = (folder: string): string => folder.replace(/\/$/, '');

function linksAnswer({ linksUpdated, linksNotUpdated }: MovedLinks): object {
  return {
    links_updated: linksUpdated.length,
    ...(linksNotUpdated.length > 0 && {
      links_not_updated: linksNotUpdated.slice(0, LISTED_PAGES),
      notice:
        'This connection may not write these pages. The user can fix their links on the Changes screen, and their base blocks by hand.',
    }),
  };
}

export const movePage = defineTool({
  name: 'move_page',
  title: 'Move or rename',
  description:
    'Move or rename a page, an attachment, or a folder (end its slug in /) within its source. ' +
    'Links are rewritten, and ids keep working.',
  scope: 'write',
  hints: ALTERS,
  input: writeInput({
    slug,
    to: z.string().min(1).describe('The new path. For one file, also a folder ending in /'),
    expected_revision: optionalText,
  }),
  unlisted: ['expected_revision'],
  async run(input, { view }) {
    const { slug, source_id: source, to, expected_revision: expectedRevision } = input;
    const origin = originOf('move_page', input);
    await view.awaitIndex();
    if (slug.endsWith('/')) {
      const folder = await view.write(
        'moveFolder',
        { from: withoutEndSlash(slug), to: withoutEndSlash(to), source },
        origin,
      );
      const paths = { slug: `${folder.to}/`, source_id: folder.source, from: `${folder.from}/` };
      return { status: 'moved', ...paths, files: folder.files, ...linksAnswer(folder) };
    }
    const page = await view.write('move', { slug, source, to, expectedRevision }, origin);
    const { revision, ...answer } = answerOf(view, page, 'moved');
    return {
      ...answer,
      ...(isEditable(page.path) && { revision }),
      from: page.result.from,
      ...linksAnswer(page.result),
    };
  },
});
