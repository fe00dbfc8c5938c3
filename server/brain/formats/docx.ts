import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import mammoth from 'mammoth';
import { LIMITS, MB } from '../../contract/limits.ts';
import { withNumbers } from './docx-numbers.ts';
import { stylesIn, withoutHiddenRuns } from './docx-xml.ts';
import { type Document, type Origin, plainDocument, Unreadable } from './format.ts';
import { htmlText } from './html-text.ts';
import { asTags, marksIn } from './private-marks.ts';

const TOO_LARGE = `Its text unpacks to more than ${LIMITS.unpackedBytes / MB} MB, the limit for one document. Split it.`;

const WITH_WORDS = /^(?:word\/(?:document|header|footer|comments|footnotes|endnotes)|docProps\/core)[^/]*$/i;
/** Tabs set a header's fields apart, as lines do. Those at a colon or comma lie within a field, unless a name follows. */
const GAP_IN_FIELD = /(?<=[:,])[ \t]+(?![ \t]|\p{L}+\t*:)|\t{1,9}(?=:)/gu;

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

/** Mammoth would show hidden text, number each list from 1, and drop equations and simple fields without a trace. */
function forMammoth(parts: Parts): Record<string, Uint8Array> {
  const styles = stylesIn(parts.get('word/styles.xml'));
  const files = Array.from(parts, ([name, xml]) => {
    const hasLists = /^word\/(?:document\d*|footnotes|endnotes)\.xml$/.test(name);
    const written = (hasLists ? withNumbers(xml, parts.get('word/numbering.xml'), styles) : xml)
      .replaceAll(/<m:oMath(?:Para)?[ >]/g, '<w:r><w:t>(equation)</w:t></w:r>$&')
      .replaceAll(/<\/?w:fldSimple[^<>]*>/g, '');
    return [name, strToU8(withoutHiddenRuns(written, styles))];
  });
  return Object.fromEntries(files);
}

async function htmlOf(parts: Parts): Promise<string> {
  const { value } = await mammoth.convertToHtml(
    { buffer: Buffer.from(zipSync(forMammoth(parts), { level: 0 })) },
    {
      styleMap: ["p[style-name='Title'] => h1:fresh"],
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
        .replace(/<cp:keywords>([^<]*)/, (_, keywords: string) => asTags(keywords.replaceAll('&amp;', '&')))
        .replaceAll(/<\/(?:w:p|cp:\w+|dc:\w+)>|<w:[bc]r\b[^<>]*>/g, '\n')
        .replaceAll(/<w:p?tab\b[^<>]*>/g, '\t')
        .replaceAll(/<[^<>]*>/g, '')
        .replaceAll(/^tags:.*/gim, (tags) => tags.replaceAll(/(?<![:,\t])\t+/g, ', '))
        .replaceAll(GAP_IN_FIELD, ' ')
        .replaceAll(/\n?\t+/g, '\n'),
    );
}

export async function read(bytes: Buffer, { path }: Origin): Promise<Document> {
  try {
    const parts = xmlPartsOf(bytes);
    // Only the footnotes, whose items have ids, still need their numbers.
    const { text, headings } = htmlText(await htmlOf(parts), (item) => 'id' in item);
    return { ...plainDocument(path, 'docx', text), headings, ...marksIn(text, ...wordsIn(parts)) };
  } catch (cause) {
    if (cause instanceof Unreadable) throw cause;
    throw new Unreadable('It is damaged or has a password. Save it again in Word, without one.', { cause });
  }
}
