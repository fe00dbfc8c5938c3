import { linesOf } from './lines.ts';
import type { Properties } from './property-values.ts';

/** Anything else counts as private, so that a misspelling hides a page and never shows one. */
const OPEN_VALUES: Record<string, RegExp> = {
  visibility: /^(?:world|public|null|)$/,
  private: /^(?:false|no|off|0|null|)$/,
};
const PRIVATE_IN_LIST = /(?<![\p{L}\p{N}_/-])private(?![\p{L}\p{N}_-])/iu;

const HEAD_OPENER = /^\s*(?:---|\+{3}|[—–])[^\r\n]*[\r\n]/;
const HEAD_CLOSER = /^(?:---|\+\+\+)[ \t]*$/m;
const HEAD_KEY =
  /(?:^\s*|\{|,(?<=\{.{0,200}))[\s"'“”‘’-]{0,9}(visibility|private|tags?)["'“”‘’\s]{0,9}[:=：]+/gi;
/** To YAML it is a comment, or else the `---` above it was meant for a rule. */
const TAG_LINE = /(?:^|[ \t])#private(?![\p{L}\p{N}_-])/imu;
/** A key, a list item, a comment, a conflict marker or a blank. */
const YAML_LINE = /^(?:[\s\0#-]|[\p{L}"'][^:=]{0,60}[:=]|[<=>|]{7}|$)/u;
/** Above a rule, `Visibility: 15 m` and `- Private: 45 euros` are a note's own words. */
const PROSE_LINE = /^[ \t-]*(?:Visibility|Private):(?!\W*(?:[Tt]rue|[Yy]es|[Pp]rivate)).*/gm;
const INLINE_PROPERTY =
  /(?<![\p{L}\p{N}_.-])(visibility|private|tags?)[*_]{0,2}::(?=[\s[]|true|private)(?=((?:(?!::).){0,2000}))/giu;

interface Signs {
  text: string;
  prose: string;
  properties: Properties;
  tags: string[];
}

export function isPrivate({ text, prose, properties, tags }: Signs): boolean {
  return (
    tags.some(isPrivateTag) ||
    Object.entries(properties).some(([key, value]) => marksPrivate(key, JSON.stringify(value))) ||
    headMarksPrivate(looseHead(text)) ||
    displacedHeads(prose).some(headMarksPrivate) ||
    (prose.includes('::') && inlinePropertyMarksPrivate(prose))
  );
}

/** Also `private/health`, and the tag at the end of `_emphasis_` or before text in a script without spaces. */
export function isPrivateTag(tag: string): boolean {
  return /^private[_-]{0,9}(?![\p{Script=Latin}\p{N}_-])/iu.test(tag);
}

function marksPrivate(key: string, value: string): boolean {
  const name = key.trim().toLowerCase();
  if (name === 'tags' || name === 'tag') return PRIVATE_IN_LIST.test(value);
  if (!Object.hasOwn(OPEN_VALUES, name)) return false;
  return !OPEN_VALUES[name]?.test(value.toLowerCase().replaceAll(/[\s"'[\]]/g, ''));
}

/**
 * Reads the frontmatter line by line as well. Its YAML may be invalid, lack a `---` or stand below a blank
 * line, and in valid YAML `tags: #private` is only a comment.
 */
function headMarksPrivate(head: string): boolean {
  if (!/private|visibility/i.test(head)) return false;
  if (TAG_LINE.test(head)) return true;

  let openKey = '';
  for (const { text: line } of linesOf(head)) {
    const [before = '', ...pairs] = line.split(HEAD_KEY);
    if (pairs.length === 0 && /^[^\s#\]-]|^\s*[\w-]+:/.test(line)) openKey = '';
    if (marksPrivate(openKey, bareValue(openKey, before.replace(/^\s*-/, '')))) return true;
    for (let at = 0; at < pairs.length; at += 2) {
      openKey = pairs[at] ?? '';
      if (marksPrivate(openKey, bareValue(openKey, pairs[at + 1] ?? ''))) return true;
    }
  }
  return false;
}

function looseHead(text: string): string {
  const opener = HEAD_OPENER.exec(text)?.[0];
  if (opener === undefined && !/^\s*[\w-]+:/.test(text)) return '';
  const below = text.slice(opener?.length);
  return below.slice(0, (opener ? HEAD_CLOSER : /^---|\n\r?\n/m).exec(below)?.index);
}

/** Frontmatter that something has pushed off the top, such as a merge conflict's marker or a stray letter. */
function displacedHeads(prose: string): string[] {
  if (!prose.includes('---') || !/private|visibility/i.test(prose)) return [];
  const blocks = prose.split(/(?:-{3,}|\+{3})[ \t]*$/m).slice(0, -1);
  const isYaml = (block: string): boolean => [...linesOf(block)].every(({ text }) => YAML_LINE.test(text));
  return blocks
    .filter(isYaml)
    .map((block) => block.replaceAll(/^[ \t]*#.*/gm, '').replaceAll(PROSE_LINE, ''));
}

function bareValue(key: string, written: string): string {
  return /^tag/i.test(key) ? written : written.replace(/(?:^|\s)#(?!private).*|\}.*/i, '');
}

/** Logseq's `private:: true` on any block, and Dataview's `[private:: true]`. */
function inlinePropertyMarksPrivate(prose: string): boolean {
  for (const [, key = '', value = ''] of prose.matchAll(INLINE_PROPERTY)) {
    if (marksPrivate(key, value)) return true;
  }
  return false;
}
