import { z } from 'zod';
import { mediaTypeOf } from '../../../brain/formats/table.ts';
import { defineTool, READS } from '../../tool.ts';
import { limit, offset, slug, sourceId } from '../read/params.ts';
import { listOf } from '../read/rows.ts';

export const fileList = defineTool({
  name: 'file_list',
  title: 'List images and PDFs',
  description: 'List the images and PDFs in the notes, or with slug those that one page links to or embeds.',
  scope: 'read',
  localOnly: true,
  hints: READS,
  input: z.object({ slug: slug.optional(), source_id: sourceId, limit: limit(100, 500), offset }),
  async run(input, { view }) {
    const found = input.slug ? await view.page(input.slug, input.source_id) : undefined;
    const page = found && { source: found.source, slug: found.slug };
    return listOf(
      input,
      (slice) => view.attachments({ source: input.source_id, page }, slice),
      ({ source, path }) => ({ storage_path: path, source_id: source, mime_type: mediaTypeOf(path) }),
    );
  },
});
