// Word stores no paragraph's number, only the list and level that it counts in (ECMA-376 part 1, section 17.9).
import { type Elements, elementsIn, inherited, settingsIn, type Styles, valueIn } from './docx-xml.ts';

const MOST_LEVELS = 9;
const MOST_SPELLED = 200;
const MOST_LABEL_CHARS = 100;
const ROMAN_UNITS = ['', 'i', 'ii', 'iii', 'iv', 'v', 'vi', 'vii', 'viii', 'ix'];
const ROMAN_TENS = ['', 'x', 'xx', 'xxx', 'xl', 'l', 'lx', 'lxx', 'lxxx', 'xc'];

function spelled(count: number, format = ''): string {
  if (count < 1 || count >= MOST_SPELLED || !/Letter|Roman/.test(format)) return String(count);
  const letters = format.endsWith('Letter')
    ? String.fromCharCode(97 + ((count - 1) % 26)).repeat(Math.ceil(count / 26))
    : `${count >= 100 ? 'c' : ''}${ROMAN_TENS[Math.floor(count / 10) % 10]}${ROMAN_UNITS[count % 10]}`;
  return format.startsWith('upper') ? letters.toUpperCase() : letters;
}

interface Level {
  start: number;
  format: string | undefined;
  /** Such as `%1.%2`, for the counts of the first and second level. */
  pattern: string;
}

interface List {
  /** The style whose list this one stands for. */
  listStyle: string | undefined;
  levels: Level[];
  /** Lists of one definition count on together. */
  counts: (number | undefined)[];
  /** By level, the number at which this list starts anew, until it has. */
  restarts: (string | undefined)[];
}

function listsIn(numbering: string | undefined, styles: Styles): Map<string | undefined, List> {
  const byLevel = <Item>(elements: Elements, read: (xml: string | undefined) => Item): Item[] =>
    Array.from({ length: MOST_LEVELS }, (_, level) => read(elements.get(String(level))));
  const definitions = new Map<string | undefined, Omit<List, 'restarts'>>();
  for (const [id, xml] of elementsIn(numbering, 'abstractNum', 'abstractNumId')) {
    const levels = byLevel(elementsIn(xml, 'lvl', 'ilvl'), (level) => ({
      start: Number(valueIn(level, 'start') ?? 0),
      format: valueIn(level, 'numFmt'),
      pattern: valueIn(level, 'lvlText')?.slice(0, MOST_LABEL_CHARS) ?? '',
    }));
    definitions.set(id, { listStyle: valueIn(xml, 'numStyleLink'), levels, counts: [] });
  }
  const lists = new Map<string | undefined, List>();
  for (const [id, xml] of elementsIn(numbering, 'num', 'numId')) {
    const definition = definitions.get(valueIn(xml, 'abstractNumId'));
    const restarts = byLevel(elementsIn(xml, 'lvlOverride', 'ilvl'), (each) =>
      valueIn(each, 'startOverride'),
    );
    if (definition) lists.set(id, { ...definition, restarts });
  }
  for (const [id, { listStyle, restarts }] of lists) {
    const linked = listStyle && lists.get(styles.get(listStyle)?.list);
    if (linked) lists.set(id, { ...linked, restarts });
  }
  return lists;
}

/** Counts one more paragraph. A bullet has no label. */
function nextLabel({ levels, counts, restarts }: List, depth: number): string | undefined {
  const level = levels[depth];
  if (!level) return undefined;
  counts[depth] = Number(restarts[depth] ?? (counts[depth] ?? level.start - 1) + 1);
  counts.length = depth + 1;
  restarts[depth] = undefined;
  if (level.format === 'bullet') return undefined;
  return level.pattern.replaceAll(/%(\d)/g, (_, place: string) => {
    const at = Number(place) - 1;
    return spelled((counts[at] ??= levels[at]?.start ?? 1), levels[at]?.format);
  });
}

/** The document, with each automatic number, such as `7.2` or `(b)`, written out before its paragraph's text. */
export function withNumbers(document: string, numbering: string | undefined, styles: Styles): string {
  const lists = listsIn(numbering, styles);

  function numbered(paragraph: string): string {
    const end = paragraph.lastIndexOf('</w:pPr>');
    const properties = paragraph.slice(0, Math.max(0, end));
    const place = inherited(settingsIn(properties, 'pStyle'), styles);
    const list = place.list && !properties.includes('<w:del ') ? lists.get(place.list) : undefined;
    const label = list && nextLabel(list, Number(place.level ?? 0));
    if (!label) return paragraph;
    return (
      properties + paragraph.slice(end).replace('</w:pPr>', (tag) => `${tag}<w:r><w:t>${label} </w:t></w:r>`)
    );
  }

  return document
    .split(/(?=<w:p[ >])/)
    .map(numbered)
    .join('');
}
