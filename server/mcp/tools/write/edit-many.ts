import { z } from 'zod';
import type { ManyEdit } from '../../../brain/changes/plan/edit-many.ts';
import type { PageKey } from '../../../contract/calls/activity.ts';
import { AppError } from '../../../contract/errors.ts';
import { ALTERS, defineTool } from '../../tool.ts';
import { folder, optionalText, tag } from '../read/params.ts';
import { originOf } from './answer.ts';
import { properties, writeInput } from './params.ts';

/** After the change, a few slugs show what it did. A dry run lists more. */
const LISTED_PAGES = 10;

const tagName = z
  .string()
  .transform((name) => name.trim().replaceAll(/^#|\/$/g, ''))
  .refine((name) => /^[^#,，[\]"\p{Cc}]{1,200}$/u.test(name), 'use the name of one tag');

const rowOf = ({ slug, source }: PageKey): object => ({ slug, source_id: source });

export const editMany = defineTool({
  name: 'edit_many',
  title: 'Edit many pages',
  description:
    'One edit across pages, all or nothing: give one of replace, rename_tag and properties. ' +
    'Pages are chosen by folder, tag or where (as in query), else all.',
  scope: 'write',
  hints: ALTERS,
  input: writeInput({
    replace: z
      .object({
        pattern: z.string().min(1),
        with: z.string(),
        regex: z.boolean().optional(),
        case_sensitive: z.boolean().default(true),
      })
      .optional()
      .describe('Within lines. With regex, $1 is a group'),
    rename_tag: z.object({ from: tagName, to: tagName }).optional().describe('Subtags too'),
    properties,
    folder,
    tag,
    where: optionalText,
    dry_run: z.boolean().optional().describe('Only list the pages that would change'),
  }),
  async run(input, { view }) {
    const { replace, rename_tag: renameTag, properties = {}, folder, tag, where, dry_run: dryRun } = input;
    const edits: ManyEdit[] = [
      ...(replace ? [{ replace: { ...replace, caseSensitive: replace.case_sensitive } }] : []),
      ...(renameTag ? [{ renameTag }] : []),
      ...(Object.keys(properties).length > 0 ? [{ properties }] : []),
    ];
    const [edit] = edits;
    if (!edit || edits.length > 1) {
      throw new AppError(
        'invalid_params',
        `${edits.length} edits were given.`,
        'Pass exactly one of replace, rename_tag and properties.',
      );
    }
    await view.awaitIndex();
    const { total, pages, readOnly, warning } = await view.write(
      'editMany',
      { filter: { source: input.source_id, folder, tag }, where, edit, dryRun },
      originOf('edit_many', input),
    );
    const listed = dryRun ? pages : pages.slice(0, LISTED_PAGES);
    return {
      status: dryRun ? 'dry_run' : total > 0 ? 'updated' : 'skipped',
      total,
      results: listed.map(rowOf),
      ...(warning && { warning }),
      ...(readOnly.length > 0 && {
        not_changed: readOnly.slice(0, LISTED_PAGES).map(rowOf),
        notice: 'These hold it too, but only Markdown pages can be written. Tell the user.',
      }),
      ...(total === 0 && { hint: 'No page would change. Find the text with grep, or the pages with query.' }),
    };
  },
});
