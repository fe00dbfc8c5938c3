import { FORMATS } from './table.ts';

const KINDS = FORMATS.flatMap(({ isAttachment, extensions }) => (isAttachment ? extensions : [])).join('|');
/** The end of an attachment's name, unless that is a link's label, as in Logseq's `![image.png](image_17.png)`. */
const EXTENSION = new RegExp(String.raw`(\.(?:${KINDS}|excalidraw(?:\.md)?))(?![\w/]|\.\w|\]\()`, 'i');
const MOST_CHARS = 1000;

/** Where one of these is still open at the end of a line, it says for certain where the path began. */
const OPEN_LINKS = [
  /$(?<=(https?:\/\/[^\s"<>[\]]*?))/,
  // Org writes `[[file:scan.png]]`.
  /$(?<=\[\[(?:file:(?!\/)|attachment:)?([^\]|#"]+?))/,
  // Unlike the parser, this allows spaces.
  /$(?<=\][(:] {0,9}<?((?:[^)<>?=]|\([^()]*\))+?))/,
];
/** A quote, a tag, a key's colon or an open bracket. An apostrophe and a pair of brackets can be part of a name. */
const BEFORE_PHRASE = /["“‘`<>|{}*]|&quot;|(?<![\p{L}\p{N}])'|: |[([](?![^()[\]]*[)\]])/u;
const BEFORE_WORD = /[\s,=]/;

/** What may be the path at the end of a line. Only a link tells whether a space is part of it. */
function pathsEnding(line: string): string[] {
  const linked = OPEN_LINKS.map((link) => link.exec(line)?.[1]).find(Boolean);
  if (linked) return [linked.trimStart()];
  const phrase = (line.split(BEFORE_PHRASE).at(-1) ?? '').replace(/^[\s,]*(?:- )?/, '');
  return [phrase, phrase.split(BEFORE_WORD).at(-1) ?? ''].filter(Boolean);
}

/**
 * All that looks like the path of an attachment, in any syntax or none: an attribute such as `srcset`, a style, a
 * property, a plugin's code block or a sentence.
 */
export function writtenPaths(text: string): string[] {
  const paths = new Set<string>();
  const parts = text.split(EXTENSION);
  for (let at = 1; at < parts.length; at += 2) {
    const before = parts[at - 1]?.slice(-MOST_CHARS) ?? '';
    const line = before.slice(Math.max(before.lastIndexOf('\n'), before.lastIndexOf('\r')) + 1);
    for (const path of pathsEnding(line.replaceAll('&amp;', '&'))) paths.add(path + parts[at]);
  }
  return [...paths];
}
