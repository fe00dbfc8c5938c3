import type MarkdownIt from 'markdown-it';

export type Parser = InstanceType<typeof MarkdownIt>;
type BlockRule = Parameters<Parser['block']['ruler']['push']>[1];
type State = Parameters<BlockRule>[0];

/** A block's lines are `first` up to `after`. Those between its marks end before `end`. */
interface Block {
  kind: string;
  first: number;
  end: number;
  after: number;
}

interface Marked {
  /** Matches the first line. Its first group names the kind. */
  opening: RegExp;
  closes: (line: string, kind: string) => boolean;
  draw: (state: State, block: Block) => void;
}

const LOGSEQ_CALLOUTS = new Set([
  'NOTE',
  'TIP',
  'IMPORTANT',
  'CAUTION',
  'WARNING',
  'PINNED',
  'QUOTE',
  'CENTER',
]);

export function calloutTitle(kind: string, title = ''): string {
  return `<b data-title>${title || kind.charAt(0).toUpperCase() + kind.slice(1).toLowerCase()}</b>`;
}

function pushHtml(state: State, html: string): void {
  state.push('html_block', '', 0).content = html;
}

function pushSource(state: State, from: number, to: number): void {
  state.push('code_block', 'code', 0).content = state.getLines(from, to, state.blkIndent, true);
}

/** What an editor does not show is folded and not dropped, since an app may have quoted it. */
function pushFolded(state: State, name: string, { first, after }: Block): void {
  pushHtml(state, `<details><summary>${name}</summary>`);
  pushSource(state, first, after);
  pushHtml(state, '</details>');
}

function pushLogseqBlock(state: State, { kind, first, end }: Block): void {
  if (!LOGSEQ_CALLOUTS.has(kind.toUpperCase())) return pushSource(state, first + 1, end);
  const { lineMax } = state;
  state.push('blockquote_open', 'blockquote', 1).attrSet('data-callout', kind.toLowerCase());
  pushHtml(state, calloutTitle(kind));
  // A paragraph inside must not run on into the closing mark.
  state.lineMax = end;
  state.md.block.tokenize(state, first + 1, end);
  state.lineMax = lineMax;
  state.push('blockquote_close', 'blockquote', -1);
}

const MARKED: Marked[] = [
  {
    opening: /^\$\$(?!.*\$\$)/,
    closes: (line) => line.includes('$$'),
    draw: (state, { first, after }) => pushSource(state, first, after),
  },
  {
    opening: /^%%(?!.*%%)/,
    closes: (line) => line.includes('%%'),
    draw: (state, block) => pushFolded(state, 'Comment', block),
  },
  {
    opening: /^:LOGBOOK:\s*$/,
    closes: (line) => line.startsWith(':END:'),
    draw: (state, block) => pushFolded(state, 'Logbook', block),
  },
  {
    opening: /^#\+BEGIN_([a-z]+)(?: \w+)?\s*$/i,
    closes: (line, kind) =>
      line.startsWith('#+') && line.toUpperCase().startsWith(`#+END_${kind.toUpperCase()}`),
    draw: pushLogseqBlock,
  },
];

const lineAt = ({ src, bMarks, tShift, eMarks }: State, line: number): string =>
  src.slice((bMarks[line] ?? 0) + (tShift[line] ?? 0), eMarks[line]);

/** As a fence does, a block that is never closed ends with the list item or quote that it is in. */
const markedBlock: BlockRule = (state, first, limit, silent) => {
  const firstLine = lineAt(state, first);
  const marked = MARKED.find(({ opening }) => opening.test(firstLine));
  if (!marked || silent) return marked !== undefined;

  const [, kind = ''] = marked.opening.exec(firstLine) ?? [];
  const isWithin = (line: number): boolean =>
    line < limit && (state.isEmpty(line) || (state.sCount[line] ?? 0) >= state.blkIndent);
  let end = first + 1;
  while (isWithin(end) && !marked.closes(lineAt(state, end), kind)) end++;
  const after = isWithin(end) ? end + 1 : end;
  marked.draw(state, { kind, first, end, after });
  state.line = after;
  return true;
};

/** Without this, `[^1]: text` could pass for the definition of a link, which is not shown. */
const footnoteText: BlockRule = (state, first, _limit, silent) => {
  const line = lineAt(state, first);
  const isFootnote = /^\[\^[^\]\s]+\]:/.test(line);
  if (!isFootnote || silent) return isFootnote;
  state.push('paragraph_open', 'p', 1);
  Object.assign(state.push('inline', '', 0), { content: line, children: [] });
  state.push('paragraph_close', 'p', -1);
  state.line = first + 1;
  return true;
};

/** The blocks that Obsidian and Logseq add to Markdown: maths, comments, footnotes and `#+BEGIN_…`. */
export function editorBlocks({ block: { ruler } }: Parser): void {
  const alt = ['paragraph', 'reference', 'blockquote', 'list'];
  ruler.before('reference', 'marked_block', markedBlock, { alt });
  ruler.before('reference', 'footnote_text', footnoteText, { alt });
}
