import { FORMATS } from './table.ts';

const KINDS = FORMATS.flatMap(({ isAttachment, extensions }) => (isAttachment ? extensions : [])).join('|');
/** The end of an attachment's name, unless that is a link's label, as in Logseq's `![image.png](image_17.png)`. */
const EXTENSION = new RegExp(String.raw`(\.(?:${KINDS}|excalidraw(?:\.md)?))(?![\w/]|\.\w|\]\()`, 'i');
const MOST_CHARS = 1000;
/** A name may hold the endings of others, as `who.org report.pdf` and `scan.png (1).png` do. */
const MOST_INNER_ENDINGS = 3;

// Each of these looks back from the end of a line, and captures the path that is still open there.
const WEB_ADDRESS = /$(?<=(https?:\/\/[^\s"<>[\]]*?))/;
const LINKS = [
  // Org writes `[[file:scan.png]]`.
  /$(?<=\[\[(?:file:(?!\/)|attachment:)?((?:[^\]|#"]|"[^\]"]*")+?))/,
  // A link or its definition, but no footnote. Unlike the parser, this allows spaces.
  /$(?<=\](?:\(|:(?<!\[\^[^\]]{1,50}\]:)) {0,9}<?((?:[^)<>?=]|\([^()]*\))+?))/,
];
const VALUES = [
  /$(?<=(?:href|src|poster) ?= ?(?:"([^"<>?]+?)|'([^'<>?]+?)|([^\s"'<>?]+?)))/i,
  /$(?<=(file:\/\/[^\s"<>?]+?))/,
  /$(?<=obsidian:\/\/\S{0,200}[?&](?:file|path)=([^\s&>]+?))/,
];
/** A quote, a tag, a key's colon or an open bracket. An apostrophe and a pair of brackets can be part of a name. */
const BEFORE_PHRASE = /["“‘`<>|{}*]|&quot;|(?<![\p{L}\p{N}])'|: |[([](?![^()[\]]*[)\]])/u;
const BEFORE_WORD = /[\s,=]/;

function lastLineOf(text: string): string {
  const end = text.slice(-MOST_CHARS);
  return end.slice(Math.max(end.lastIndexOf('\n'), end.lastIndexOf('\r')) + 1).replaceAll('&amp;', '&');
}

function openPathsIn(line: string, forms: RegExp[]): string[] {
  return forms.flatMap((form) => form.exec(line)?.slice(1).join('').trimStart() || []);
}

/** What may be the path at the end of a line. Only a link tells for certain whether a space is part of it. */
function pathsEnding(line: string): string[] {
  const [linked] = openPathsIn(line, [WEB_ADDRESS, ...LINKS]);
  if (linked) return [linked];
  const phrase = (line.split(BEFORE_PHRASE).at(-1) ?? '').replace(/^[\s,]*(?:- )?/, '');
  return [phrase, phrase.split(BEFORE_WORD).at(-1) ?? ''].filter(Boolean);
}

/**
 * All that looks like the path of an attachment, in any syntax or none: an attribute such as `srcset`, a style, a
 * property, a plugin's code block or a sentence.
 */
export function writtenPaths(text: string): string[] {
  const paths = new Set<string>();
  // Text and endings take turns in this list.
  const parts = text.split(EXTENSION);
  for (let at = 1; at < parts.length; at += 2) {
    const sinceLastEnding = lastLineOf(parts[at - 1] ?? '');
    const longer = lastLineOf(parts.slice(Math.max(0, at - 1 - 2 * MOST_INNER_ENDINGS), at).join(''));
    for (const path of [...pathsEnding(sinceLastEnding), ...openPathsIn(longer, [...LINKS, ...VALUES])])
      paths.add(path + parts[at]);
  }
  return [...paths];
}
