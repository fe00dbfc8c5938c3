import { z } from 'zod';
import { AppError } from '../../../contract/errors.ts';
import { ADDS, defineTool } from '../../tool.ts';
import { day, dayOf, optionalText } from '../read/params.ts';
import { answerOf, originOf, templateNotes } from './answer.ts';
import { PRIVACY_PARAMS, writeInput } from './params.ts';

export const capture = defineTool({
  name: 'capture',
  title: 'Save a note',
  description:
    'Save something for the user without choosing a place: as a new page in their inbox, or in ' +
    'a daily note. It only ever adds.',
  scope: 'write',
  forInbox: true,
  hints: ADDS,
  input: writeInput(
    {
      content: z
        .string()
        .refine((text) => text.trim() !== '', 'there is nothing to save')
        .describe('Markdown'),
      title: z.string().optional().describe('Names the inbox page'),
      to: z.enum(['inbox', 'daily']).optional(),
      date: day.describe("The daily note's day; today if left out"),
      heading: optionalText.describe('Adds under this heading, making it if need be'),
      slug: z.string().optional(),
      type: z.string().optional(),
    },
    PRIVACY_PARAMS,
  ),
  unlisted: ['slug', 'type'],
  async run(input, { view }) {
    const { content, title, heading, slug, type, source_id: source } = input;
    const date = dayOf(input.date, view.now());
    const to = input.to ?? (date || (heading && !title && !slug) ? 'daily' : 'inbox');
    if (date && (to === 'inbox' || slug))
      throw new AppError(
        'invalid_params',
        'date chooses a daily note.',
        'Pass to: "daily" and no slug, or leave out date.',
      );
    const page = await view.write(
      'capture',
      { content, title, to, date, heading, slug, type, source },
      originOf('capture', input),
    );
    return { ...answerOf(view, page, 'created_or_updated'), ...templateNotes(page.result) };
  },
});
