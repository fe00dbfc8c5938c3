import { KB } from '../../contract/limits.ts';
import { writtenPaths } from './written-paths.ts';
import { anyText } from './decode.ts';
import { type Document, type Origin, plainDocument } from './format.ts';
import { htmlText } from './html-text.ts';
import { asTags, marksIn } from './private-marks.ts';

const CHARSET = /<meta[^<>]*charset=["']?(?!utf)([\w-]+)/i;

const pathOf = (address: string): string => address.replace(/[?#].*/s, '');

export async function read(bytes: Buffer, { path }: Origin): Promise<Document> {
  const declared = CHARSET.exec(bytes.toString('latin1', 0, KB))?.[1];
  const html = await anyText(bytes, declared);
  const { text, headings, title, unseen, addresses } = htmlText(html);
  const document = plainDocument(path, 'html', text);
  const marks = marksIn(
    text,
    title,
    unseen.replaceAll(/^keywords::(.*)/gim, (_, keywords: string) => asTags(keywords)),
  );
  return {
    ...document,
    title: title || document.title,
    headings,
    ...marks,
    hiddenTargets: marks.private ? [...addresses.map(pathOf), ...writtenPaths(html)] : [],
  };
}
