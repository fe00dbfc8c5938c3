import { z } from 'zod';
import { cutText } from '../../../brain/answer-size.ts';
import { isPage } from '../../../brain/formats/table.ts';
import { partOf } from '../../../brain/queries/page-part.ts';
import { type Attachment, bytesOf } from '../../../brain/view/attachment.ts';
import type { BrainView } from '../../../brain/view/view.ts';
import { AppError } from '../../../contract/errors.ts';
import { namedPage } from '../../../markdown/named-page.ts';
import { defineTool, MEDIA, READS } from '../../tool.ts';
import { sourceId } from './params.ts';

/** The images that models take, by their first bytes. Claude refuses any other media, and a JPEG that is called a PNG. */
const VIEWABLE: [mimeType: string, start: RegExp][] = [
  ['image/png', /^\x89PNG/],
  ['image/jpeg', /^\xff\xd8\xff/],
  ['image/gif', /^GIF8/],
  ['image/webp', /^RIFF.{4}WEBP/s],
];

function viewableType({ mimeType }: Attachment, bytes: Buffer): string | undefined {
  const start = bytes.toString('latin1', 0, 12);
  const [type] =
    VIEWABLE.find(([, sign]) => sign.test(start)) ?? VIEWABLE.find(([one]) => one === mimeType) ?? [];
  return type;
}

/** Undefined for a document that has no text, such as a scan. */
async function textOf(view: BrainView, { path, source }: Attachment): Promise<object | undefined> {
  try {
    const page = await view.page(path, source);
    const { text, nextOffset } = partOf(page.text, 0);
    view.quote(page, text);
    const rest = nextOffset !== undefined && { truncated: true, next_id: view.cite(page, nextOffset).id };
    return text.trim() === '' ? undefined : { text, ...rest };
  } catch (error) {
    if (error instanceof AppError && error.code === 'page_unreadable') return undefined;
    throw error;
  }
}

export const getAttachment = defineTool({
  name: 'get_attachment',
  title: 'View an image or PDF',
  description: 'See an image that a page embeds or links to. A PDF or an SVG comes as its text.',
  scope: 'read',
  hints: READS,
  input: z.object({
    path: z.string().min(1).describe('Its file name, path or link'),
    as_file: z.boolean().optional().describe('The file itself, which some apps refuse'),
    source_id: sourceId,
  }),
  unlisted: ['source_id'],
  async run({ path, as_file, source_id }, { view }) {
    const { target, form } = namedPage(path);
    const attachment = await view.attachment(form === 'link' ? target : path, source_id);
    const { mimeType } = attachment;
    const head = { path: attachment.path, source_id: attachment.source, mime_type: mimeType };
    const read = !as_file && isPage(attachment.path) && (await textOf(view, attachment));
    if (read) return { ...head, ...read };

    const bytes = await bytesOf(attachment);
    const file = { ...head, bytes: bytes.length };
    const sentAs = as_file ? mimeType : viewableType(attachment, bytes);
    if (sentAs || mimeType === 'image/svg+xml') view.record(attachment, 'full');
    if (sentAs) return { ...file, [MEDIA]: { mimeType: sentAs, bytes } };
    if (mimeType === 'image/svg+xml') {
      const text = cutText(bytes.toString());
      return { ...file, text, ...(Buffer.byteLength(text) < bytes.length && { truncated: true }) };
    }
    return {
      ...file,
      notice:
        'This file has no text, and most apps refuse its type. If yours takes it, pass as_file: true. Otherwise ask the user to attach it.',
    };
  },
});
