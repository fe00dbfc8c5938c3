import { z } from 'zod';
import { AppError } from '../../../contract/errors.ts';
import { ALTERS, defineTool } from '../../tool.ts';
import { optionalText, slug } from '../read/params.ts';
import { answerOf, originOf, templateNotes } from './answer.ts';
import { PRIVACY_PARAMS, writeInput } from './params.ts';

const USE_APPEND = 'put_page replaces the whole page; edit_page can append.';

export const putPage = defineTool({
  name: 'put_page',
  title: 'Create or replace a page',
  description:
    'Create a page at a slug such as "projects/launch plan"; search first, so as not to make a duplicate. ' +
    'Replacing a whole page needs the revision you read. For part of a page use edit_page.',
  scope: 'write',
  forInbox: true,
  hints: ALTERS,
  input: writeInput(
    {
      slug,
      content: z.string().min(0).optional().describe('The whole Markdown, with any frontmatter'),
      template: optionalText.describe(
        "Name of a template for a new page; content's properties and sections go into it",
      ),
      expected_revision: optionalText,
      allow_empty: z.boolean().optional(),
    },
    { ...PRIVACY_PARAMS, append: USE_APPEND, mode: USE_APPEND },
  ),
  unlisted: ['allow_empty'],
  async run(input, { view }) {
    const { slug, source_id: source, content, template, expected_revision, allow_empty: allowEmpty } = input;
    if (content === undefined && !template)
      throw new AppError(
        'invalid_params',
        'content is required.',
        'Pass content, or a template for a new page.',
      );
    const put = {
      slug,
      source,
      content: content ?? '',
      template,
      allowEmpty,
      expectedRevision: expected_revision,
    };
    const page = await view.write('put', put, originOf('put_page', input));
    return { ...answerOf(view, page, 'created_or_updated'), ...templateNotes(page.result) };
  },
});
