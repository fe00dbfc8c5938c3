import { folderOf } from '../paths.ts';
import { type Format, plainDocument, Unreadable } from './format.ts';

const NO_TEXT = 'It holds no text, so only its name can be searched. If it is a scan, run it through OCR.';

async function textOf(bytes: Buffer): Promise<string> {
  const { extractText, getDocumentProxy } = await import('unpdf');
  try {
    const file = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0, isEvalSupported: false });
    const { text } = await extractText(file).finally(() => file.destroy());
    return text.join('\n\n');
  } catch (cause) {
    throw new Unreadable(`Its text cannot be searched: ${(cause as Error).message}`, { cause });
  }
}

/** Logseq keeps the images that were clipped from `assets/a.pdf` in `assets/a/`. */
export const pdfClippedFor = (image: string): string => `${folderOf(image)}.pdf`;

export const pdf: Format = {
  name: 'pdf',
  label: 'PDFs',
  extensions: ['pdf'],
  mediaTypes: { pdf: 'application/pdf' },
  isAttachment: true,
  isHeavy: true,

  async read(bytes, { path }) {
    const text = await textOf(bytes);
    return { ...plainDocument(path, 'pdf', text), problem: text.trim() === '' ? NO_TEXT : null };
  },
};
