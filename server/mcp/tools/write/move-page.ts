import { z } from 'zod';
import { ALTERS, defineTool } from '../../tool.ts';
import { optionalText, slug } from '../read/params.ts';
import { answerOf, originOf } from './answer.ts';
import { writeInput } from './params.ts';

const LISTED_PAGES = 100;

export const movePage = defineTool({
  name: 'move_page',
  title: 'Move or rename a page',
  description:
    'Move or rename a page within its source. Links to it are rewritten, and its id and url keep working. ' +
    'For a folder, move each page that list_pages gives.',
  scope: 'write',
  hints: ALTERS,
  input: writeInput({
    slug,
    to: z.string().min(1).describe('The new slug, or a folder ending in /'),
    expected_revision: optionalText,
  }),
  unlisted: ['expected_revision'],
  async run(input, { view }) {
    const { slug, source_id: source, to, expected_revision: expectedRevision } = input;
    await view.awaitIndex();
    const page = await view.write(
      'move',
      { slug, source, to, expectedRevision },
      originOf('move_page', input),
    );
    const { from, linksUpdated, linksNotUpdated } = page.result;
    return {
      ...answerOf(view, page, 'moved'),
      from,
      links_updated: linksUpdated.length,
      ...(linksNotUpdated.length > 0 && {
        links_not_updated: linksNotUpdated.slice(0, LISTED_PAGES),
        notice:
          'This connection may not write these pages. The user can fix their links on the Changes screen.',
      }),
    };
  },
});
