import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import mammoth from 'mammoth';
import { LIMITS, MB } from '../../contract/limits.ts';
import { elementsIn, withNumbers } from './docx-numbers.ts';
import { type Document, type Origin, plainDocument, Unreadable } from './format.ts';
import { htmlText } from './html-text.ts';
import { asTags, marksIn } from './private-marks.ts';

const TOO_LARGE = `Its text unpacks to more than ${LIMITS.unpackedBytes / MB} MB, the limit for one document. Split it.`;

const HIDDEN = /<w:vanish(?: w:val="(?:1|true|on)")? ?\/>/g;
const WITH_WORDS = /^(?:word\/(?:document|header|footer|comments|footnotes|endnotes)|docProps\/core)[^/]*$/i;

/** XML, by its path in the file. */
type Parts = Map<string, string>;

/** The document without its images. No part is unpacked beyond the size that it declares. */
function xmlPartsOf(bytes: Buffer): Parts {
  let unpacked = 0;
  const parts = unzipSync(bytes, {
    filter({ name, size, originalSize }) {
      if (!/\.(?:xml|rels)$/i.test(name)) return false;
      unpacked += Math.max(size, originalSize);
      if (unpacked > LIMITS.unpackedBytes) throw new Unreadable(TOO_LARGE);
      return true;
    },
  });
  return new Map(Object.entries(parts).map(([name, xml]) => [name, strFromU8(xml)]));
}

/** Mammoth would show hidden text, and drop equations and simple fields without a trace. */
function forMammoth(xml: string): string {
  return xml
    .replaceAll(HIDDEN, '<w:highlight w:val="hidden"/>')
    .replaceAll(/<m:oMath(?:Para)?[ >]/g, '<w:r><w:t>(equation)</w:t></w:r>$&')
    .replaceAll(/<\/?w:fldSimple[^<>]*>/g, '');
}

async function htmlOf(parts: Parts): Promise<string> {
  const styles = elementsIn(parts.get('word/styles.xml'), 'style', 'styleId');
  const hiddenStyles = [...styles].flatMap(([id, xml]) =>
    xml.search(HIDDEN) === -1 ? [] : [`p.${id}`, `r.${id}`],
  );
  const hidden = ["highlight[color='hidden']", ...hiddenStyles].map((selector) => `${selector} => !`);
  const files = Array.from(parts, ([name, xml]) => {
    const isBody = /^word\/document\d*\.xml$/.test(name);
    return [
      name,
      strToU8(forMammoth(isBody ? withNumbers(xml, parts.get('word/numbering.xml'), styles) : xml)),
    ] as const;
  });
  const { value } = await mammoth.convertToHtml(
    { buffer: Buffer.from(zipSync(Object.fromEntries(files), { level: 0 })) },
    {
      styleMap: [...hidden, "p[style-name='Title'] => h1:fresh"],
      includeEmbeddedStyleMap: false,
      convertImage: mammoth.images.imgElement(() => Promise.resolve({ src: '' })),
    },
  );
  return value;
}

/** All words, also those in headers, footers, comments, hidden text and the keywords. */
function wordsIn(parts: Parts): string[] {
  return [...parts]
    .filter(([name]) => WITH_WORDS.test(name))
    .map(([, xml]) =>
      xml
        .replace(/<cp:keywords>([^<]*)/, (_, keywords: string) => asTags(keywords))
        .replaceAll(/<\/(?:w:p|cp:\w+|dc:\w+)>|<w:(?:p?tab|br|cr)\b[^<>]*>/g, '\n')
        .replaceAll(/<[^<>]*>/g, ''),
    );
}

export async function read(bytes: Buffer, { path }: Origin): Promise<Document> {
  try {
    const parts = xmlPartsOf(bytes);
    const { text, headings } = htmlText(await htmlOf(parts));
    return { ...plainDocument(path, 'docx', text), headings, ...marksIn(text, ...wordsIn(parts)) };
  } catch (cause) {
    if (cause instanceof Unreadable) throw cause;
    throw new Unreadable('It is damaged or has a password. Save it again in Word, without one.', { cause });
  }
}
