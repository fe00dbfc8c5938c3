import { Parser } from 'htmlparser2';
import { oneLine } from '../../markdown/lines.ts';
import type { Heading } from '../../markdown/parsed-page.ts';
import { Unreadable } from './format.ts';
import { markdownTable } from './markdown-table.ts';

interface HtmlText {
  /** Headings, lists, tables and web links are written as in Markdown. */
  text: string;
  headings: Heading[];
  title: string;
  /** Comments, and `<meta>` as `name:: content`, one on each line. */
  unseen: string;
  /** Every `href` and `src`, with its entities decoded. */
  addresses: string[];
}

const SKIPPED = /^(?:script|style|template|svg|noscript)$/;
const BLOCK =
  /^(?:p|div|h[1-6]|li|[uod]l|d[td]|pre|blockquote|section|article|header|footer|nav|aside|main|figure|figcaption|hr|form|address|details|summary|caption|body)$/;
const STRUCK = /^(?:s|del|strike)$/;
const STYLING = /^(?:b|i|u|em|strong|span|font)$/;
const MAX_COLUMNS = 100;
const MAX_LIST_DEPTH = 10;
/** The parser's time for each element grows with its depth. */
const MAX_DEPTH = 5000;
const TOO_DEEP = 'Its elements are nested more than 5,000 deep. Save it again from a browser.';

type Attributes = Record<string, string>;

/**
 * One pass, with no tree. A table inside a table becomes the text of its cell.
 * `needsNumber` is false for an item of a numbered list whose text already starts with its number.
 */
export function htmlText(html: string, needsNumber: (item: Attributes) => boolean = () => true): HtmlText {
  const page: HtmlText = { text: '', headings: [], title: '', unseen: '', addresses: [] };
  const depth = { all: 0, skipped: 0, struck: 0, sup: 0, title: 0, pre: 0, table: 0 };
  /** For each open list, the number of its last item, or null if it has bullets. */
  const lists: (number | null)[] = [];
  let rows: string[][] = [];
  /** For each column, the last row that a merged cell covers. */
  let mergedUntil: number[] = [];
  /** Keeps the text of a small file small, whatever its merged cells claim. */
  let emptyCellsLeft = html.length;
  let [words, prefix, href] = ['', '', ''];
  let isInCell = false;
  /** The text that is struck or raised, and not yet among the words. */
  let span = '';
  let wasItem = false;

  function write(block: string): void {
    if (block === '') return;
    const isItem = lists.length > 0;
    if (page.text !== '') page.text += isItem && wasItem ? '\n' : '\n\n';
    const start = page.text.length;
    page.text += prefix + block;
    if (prefix.startsWith('#'))
      page.headings.push({
        start,
        end: page.text.length,
        level: prefix.length - 1,
        text: block.slice(0, 300),
      });
    [prefix, wasItem] = ['', isItem];
  }

  function endBlock(): void {
    if (isInCell) {
      words += ' ';
      return;
    }
    if (depth.pre > 0) write(words.replace(/^\n/, '').trimEnd());
    else if (prefix.startsWith('#')) write(oneLine(words));
    else write(words.split('\n').map(oneLine).join('\n').trim());
    words = '';
  }

  function endCell(): void {
    if (!isInCell) return;
    rows.at(-1)?.push(words);
    [words, isInCell] = ['', false];
  }

  function itemMarker(item: Attributes): string {
    const number = lists.at(-1) ?? null;
    const indent = '  '.repeat(Math.min(Math.max(0, lists.length - 1), MAX_LIST_DEPTH));
    if (number === null) return `${indent}- `;
    lists[lists.length - 1] = number + 1;
    if (!needsNumber(item)) return indent;
    // A list that counts from 1 is no part of the list above it.
    if (number === 0 && lists.length === 1) wasItem = false;
    return `${indent}${number + 1}. `;
  }

  /** Leaves empty the cells that merged ones cover, so that the next one stays in its column. */
  function placeCell(row: string[], { rowspan, colspan }: Attributes): void {
    for (; emptyCellsLeft > 0 && (mergedUntil[row.length] ?? 0) >= rows.length; emptyCellsLeft--)
      row.push('');
    const end = Math.min(row.length + (Number(colspan) || 1), MAX_COLUMNS);
    for (let column = row.length; column < end; column++)
      mergedUntil[column] = rows.length + (Number(rowspan) || 1) - 1;
  }

  function openInTable(name: string, attributes: Attributes): void {
    if (depth.table !== 1) {
      words += ' ';
      return;
    }
    endCell();
    endBlock();
    if (name === 'tr' || rows.length === 0) rows.push([]);
    isInCell = name !== 'tr';
    if (isInCell) placeCell(rows.at(-1) ?? [], attributes);
  }

  function onopentag(name: string, attributes: Attributes): void {
    if (!STYLING.test(name)) endSpan();
    depth.all++;
    if (depth.all > MAX_DEPTH) throw new Unreadable(TOO_DEEP);
    if (SKIPPED.test(name)) depth.skipped++;
    if (depth.skipped > 0) return;
    const address = attributes.href ?? attributes.src;
    if (address) page.addresses.push(address);
    if (BLOCK.test(name) || name === 'table') endBlock();
    if (STRUCK.test(name)) depth.struck++;

    if (name === 'title' || name === 'pre' || name === 'table' || name === 'sup') depth[name]++;
    else if (name === 'meta') page.unseen += `${attributes.name}:: ${attributes.content}\n`;
    else if (name === 'br') words += '\n';
    else if (name === 'img' && attributes.alt) words += ` ${attributes.alt} `;
    else if (name === 'a') href = /^https?:/i.test(address ?? '') ? (address ?? '') : '';
    else if (name === 'ul') lists.push(null);
    else if (name === 'ol') lists.push((Number(attributes.start) || 1) - 1);
    else if (name === 'tbody' && depth.table === 1) mergedUntil = [];
    else if (name === 'tr' || name === 'td' || name === 'th') openInTable(name, attributes);
    else if (name === 'li' && !isInCell) prefix = itemMarker(attributes);
    else if (/^h[1-6]$/.test(name) && !isInCell) prefix = `${'#'.repeat(Number(name[1]))} `;
  }

  function onclosetag(name: string): void {
    if (!STYLING.test(name)) endSpan();
    depth.all--;
    if (SKIPPED.test(name)) depth.skipped--;
    if (depth.skipped > 0) return;
    if (STRUCK.test(name)) depth.struck--;
    if (BLOCK.test(name)) endBlock();
    if (/^(?:h[1-6]|li)$/.test(name)) prefix = '';
    if (name === 'ul' || name === 'ol') lists.pop();
    if (name === 'a' && href !== '') words += ` (${href})`;
    if (depth.table === 1 && /^(?:td|th|table)$/.test(name)) endCell();
    if (depth.table === 1 && name === 'table') {
      write(markdownTable(rows.filter((row) => row.some((cell) => cell.trim() !== ''))));
      [rows, mergedUntil] = [[], []];
    }
    if (name === 'title' || name === 'pre' || name === 'table' || name === 'sup') depth[name]--;
  }

  /** Without its marks, 10<sup>6</sup> would read as 106, and a struck price as the real one. */
  function endSpan(): void {
    words += depth.struck > 0 ? span.replace(/\S(?:.*\S)?/, '~~$&~~') : span.replace(/^[-−]?\d/, '^$&');
    span = '';
  }

  function ontext(text: string): void {
    if (depth.skipped > 0) return;
    if (depth.title > 0) page.title += text;
    else if (depth.pre > 0) words += text;
    else if (depth.struck + depth.sup > 0) span += text.replaceAll('\n', ' ');
    else words += text.replaceAll('\n', ' ');
  }

  function oncomment(comment: string): void {
    page.unseen += `${comment}\n`;
  }

  new Parser({ onopentag, onclosetag, ontext, oncomment }).end(html);
  endBlock();
  return { ...page, title: oneLine(page.title).slice(0, 300) };
}
