import { withoutHiddenRows } from '../../markdown/hidden-spans.ts';
import type { Heading } from '../../markdown/parsed-page.ts';
import { anyText } from './decode.ts';
import { type Document, type Origin, plainDocument } from './format.ts';
import { marksIn } from './private-marks.ts';

const HEADLINE = /^(\*+) +(.{1,300}).*/gm;
const TITLE = /^#\+title: *(\S.{0,299})/im;
const PRIVATE_TAG = /^\*+ .*:private:/im;
/** `#+key: value`, or `:key: value` in a drawer. There, `:visibility:` only says how a headline is folded. */
const SETTING = /^[ \t]*(?:#\+(?:file)?|:(?!visibility))(private|visibility|tags):(?!:)/gim;

function headingsOf(text: string): Heading[] {
  return Array.from(text.matchAll(HEADLINE), ({ index, 0: line, 1: stars = '', 2: name = '' }) => ({
    start: index,
    end: index + line.length,
    level: Math.min(stars.length, 6),
    text: name.trim(),
  }));
}

export async function read(bytes: Buffer, { path }: Origin): Promise<Document> {
  const fileText = await anyText(bytes);
  const document = plainDocument(path, 'org', withoutHiddenRows(fileText));
  const marks = marksIn(fileText.replaceAll(SETTING, '$1:: '));
  return {
    ...document,
    title: TITLE.exec(document.text)?.[1]?.trim() ?? document.title,
    headings: headingsOf(document.text),
    private: marks.private || PRIVATE_TAG.test(fileText),
    nearMiss: marks.nearMiss,
  };
}
