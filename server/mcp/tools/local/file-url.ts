import { pathToFileURL } from 'node:url';
import { z } from 'zod';
import { locationOf } from '../../../brain/view/attachment.ts';
import { defineTool, READS } from '../../tool.ts';
import { sourceId } from '../read/params.ts';

export const fileUrl = defineTool({
  name: 'file_url',
  title: 'Locate an image or PDF',
  description: 'The file: URL of an image or PDF on this computer.',
  scope: 'read',
  localOnly: true,
  hints: READS,
  input: z.object({ storage_path: z.string().min(1).describe('As file_list gives it'), source_id: sourceId }),
  async run({ storage_path, source_id }, { view }) {
    const attachment = await view.attachment(storage_path, source_id);
    const { path, source } = attachment;
    return { storage_path: path, source_id: source, url: pathToFileURL(locationOf(attachment)).href };
  },
});
