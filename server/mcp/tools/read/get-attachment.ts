import { z } from 'zod';
import { bytesOf } from '../../../brain/view/attachment.ts';
import { defineTool, MEDIA, READS } from '../../tool.ts';
import { sourceId } from './params.ts';

export const getAttachment = defineTool({
  name: 'get_attachment',
  title: 'View an image or PDF',
  description: "Get an image or PDF that a page embeds or links to. For only a PDF's text, use fetch.",
  scope: 'read',
  hints: READS,
  input: z.object({
    path: z.string().min(1).describe('Its file name, or its path in the source'),
    source_id: sourceId,
  }),
  async run({ path, source_id }, { view }) {
    const attachment = await view.attachment(path, source_id);
    const { source, mimeType } = attachment;
    const bytes = await bytesOf(attachment);
    return {
      path: attachment.path,
      source_id: source,
      mime_type: mimeType,
      bytes: bytes.length,
      [MEDIA]: { mimeType, bytes },
    };
  },
});
