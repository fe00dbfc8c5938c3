import { unzipSync, zipSync } from 'fflate';
import mammoth from 'mammoth';
import { LIMITS, MB } from '../../contract/limits.ts';
import { type Document, type Origin, plainDocument, Unreadable } from './format.ts';
import { htmlText } from './html-text.ts';
import { hasPrivateMark } from './private-marks.ts';

const TOO_LARGE = `Its text unpacks to more than ${LIMITS.unpackedBytes / MB} MB, the limit for one document. Split it.`;

/** The document without its images. No part is unpacked beyond the size that it declares. */
function xmlPartsOf(bytes: Buffer): Record<string, Uint8Array> {
  let unpacked = 0;
  return unzipSync(bytes, {
    filter({ name, size, originalSize }) {
      if (!/\.(?:xml|rels)$/i.test(name)) return false;
      unpacked += Math.max(size, originalSize);
      if (unpacked > LIMITS.unpackedBytes) throw new Unreadable(TOO_LARGE);
      return true;
    },
  });
}

async function htmlOf(parts: Record<string, Uint8Array>): Promise<string> {
  const { value } = await mammoth.convertToHtml(
    { buffer: Buffer.from(zipSync(parts, { level: 0 })) },
    {
      styleMap: ["p[style-name='Title'] => h1:fresh"],
      includeEmbeddedStyleMap: false,
      convertImage: mammoth.images.imgElement(() => Promise.resolve({ src: '' })),
    },
  );
  return value;
}

/** The words in headers, footers, comments and the document's keywords, where a private mark counts too. */
function marginsOf(parts: Record<string, Uint8Array>): string[] {
  return Object.entries(parts)
    .filter(([name]) => /^(?:word\/(?:header|footer|comments)|docProps\/core)[^/]*$/i.test(name))
    .map(([, xml]) =>
      Buffer.from(xml)
        .toString()
        .replace('<cp:keywords>', '\ntags:: ')
        .replaceAll(/<\/(?:w:p|cp:\w+|dc:\w+)>/g, '\n')
        .replaceAll(/<[^<>]*>/g, ''),
    );
}

export async function read(bytes: Buffer, { path }: Origin): Promise<Document> {
  try {
    const parts = xmlPartsOf(bytes);
    const { text, headings } = htmlText(await htmlOf(parts));
    const isPrivate = [text, ...marginsOf(parts)].some(hasPrivateMark);
    return { ...plainDocument(path, 'docx', text), headings, private: isPrivate };
  } catch (cause) {
    if (cause instanceof Unreadable) throw cause;
    throw new Unreadable('It is damaged or has a password. Save it again in Word, without one.', { cause });
  }
}
