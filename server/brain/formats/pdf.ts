import { extractText, getDocumentProxy } from 'unpdf';
import { type Document, type Origin, plainDocument, Unreadable } from './format.ts';

const NO_TEXT = 'It holds no text, so only its name can be searched. If it is a scan, run it through OCR.';

async function textOf(bytes: Buffer): Promise<string> {
  try {
    const file = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0, isEvalSupported: false });
    const { text } = await extractText(file).finally(() => file.destroy());
    return text.join('\n\n');
  } catch (cause) {
    throw new Unreadable(`Its text cannot be searched: ${(cause as Error).message}`, { cause });
  }
}

export async function read(bytes: Buffer, { path }: Origin): Promise<Document> {
  const text = await textOf(bytes);
  return { ...plainDocument(path, 'pdf', text), problem: text.trim() === '' ? NO_TEXT : null };
}
