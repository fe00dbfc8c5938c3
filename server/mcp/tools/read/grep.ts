import { z } from 'zod';
import { defineTool, READS } from '../../tool.ts';
import { folder, limit, offset, onePage, sourceId, tag } from './params.ts';
import { placeOf, withFolderHint } from './place.ts';
import { listOf } from './rows.ts';

const LOOKS_LIKE_REGEX = /\\[a-z]|\.[*+]|[|^$]|\[\w-\w/i;

export const grep = defineTool({
  name: 'grep',
  title: 'Find exact text',
  description:
    'Every line that holds an exact text or matches a regular expression: codes, numbers, symbols, each mention of a name.',
  scope: 'read',
  hints: READS,
  input: z.object({
    pattern: z
      .string()
      .min(1)
      .refine(
        (text) => !/[\r\n]/.test(text),
        'it is matched against one line at a time, so it cannot hold a line break',
      ),
    regex: z.boolean().optional(),
    case_sensitive: z.boolean().optional(),
    folder,
    slug: onePage,
    tag,
    source_id: sourceId,
    limit: limit(50, 200),
    offset,
  }),
  async run(input, { view }) {
    const { pattern, regex, case_sensitive: caseSensitive, tag } = input;
    const filter = { ...(await placeOf(view, input)), tag };
    const slice = { offset: input.offset, limit: input.limit + 1 };
    const grepped = await view.grep({ pattern, regex, caseSensitive }, filter, slice);
    const list = await listOf(
      input,
      () => grepped,
      ({ page, line, text }) => ({ slug: page.slug, source_id: page.source, line, text }),
      !regex && LOOKS_LIKE_REGEX.test(pattern)
        ? 'No line holds this exact text. If it is a regular expression, pass regex: true.'
        : 'No line matches. Try a shorter pattern or fewer filters; search also finds other forms of a word.',
    );
    return {
      ...(await withFolderHint(view, input, list)),
      ...(!grepped.isTotalExact && { total_is_minimum: true }),
    };
  },
});
