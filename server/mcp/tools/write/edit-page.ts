import { z } from 'zod';
import { AppError } from '../../../contract/errors.ts';
import { ALTERS, defineTool } from '../../tool.ts';
import { optionalText, slug } from '../read/params.ts';
import { answerOf, originOf } from './answer.ts';
import { properties, writeInput } from './params.ts';

const MOST_EDITS = 50;

export const editPage = defineTool({
  name: 'edit_page',
  title: 'Edit a page',
  description:
    'Change part of a page that you have read; every other byte stays. Give any of edits, replace_section, ' +
    'append and properties: they apply in that order, all or nothing.',
  scope: 'write',
  forInbox: true,
  hints: ALTERS,
  input: writeInput(
    {
      slug,
      edits: z
        .array(z.object({ old_text: z.string(), new_text: z.string() }))
        .max(MOST_EDITS)
        .optional()
        .describe('Each old_text is literal and must match exactly once'),
      // Strict, since a misspelt `heading` would put the text in the wrong place.
      append: z
        .strictObject(
          { text: z.string(), heading: optionalText },
          { error: ({ code }) => (code === 'invalid_type' ? 'use {"text": "..."}' : undefined) },
        )
        .optional()
        .describe('Adds at the end of the page, or of a section'),
      replace_section: z
        .object({ heading: z.string(), text: z.string() })
        .optional()
        .describe('Replaces all under a heading, subsections too. Needs expected_revision'),
      properties,
      expected_revision: optionalText,
    },
    {
      heading: 'Put it inside append or replace_section.',
      old_text: 'Put it inside edits, as [{"old_text": "...", "new_text": "..."}].',
      content: 'Use append to add text, or put_page to replace the whole page.',
    },
  ),
  async run(input, { view }) {
    const { slug, source_id: source, append, replace_section: replaceSection } = input;
    const expectedRevision = input.expected_revision;
    const edits = input.edits?.length ? input.edits : undefined;
    const properties = Object.keys(input.properties ?? {}).length > 0 ? input.properties : undefined;
    if (!edits && !append && !replaceSection && !properties) {
      throw new AppError(
        'invalid_params',
        'No change was given.',
        'Pass edits, append, replace_section or properties.',
      );
    }
    if (replaceSection && !expectedRevision) {
      throw new AppError(
        'revision_required',
        'replace_section needs expected_revision.',
        'Read the section with get_page, and pass the revision that it gives.',
      );
    }
    const edit = { slug, source, edits, append, replaceSection, properties, expectedRevision };
    return answerOf(view, await view.write('edit', edit, originOf('edit_page', input)), 'updated');
  },
});
