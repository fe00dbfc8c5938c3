// What Mammoth does not read of a Word document, taken from its XML.

/** The settings of a style, a paragraph or a run. */
export interface Style {
  /** The id of the style that gives the settings which it lacks. */
  base: string | undefined;
  isHidden: boolean | undefined;
  list: string | undefined;
  level: string | undefined;
}

export type Styles = Map<string | undefined, Style>;

/** The XML of elements, by their ids. */
export type Elements = Map<string | undefined, string>;

const MOST_BASES = 50;
const OPENING = /<w:([pr])(?:\s[^<>]*)?(?<!\/)>/;
const CLOSING = /<\/w:([pr])\s*>/;
/** Before each paragraph and run, and after each. */
const EDGE = /(?=<w:[pr][\s>])|(?<=<\/w:[pr]\s*>)/;

export const valueIn = (xml: string | undefined, tag: string): string | undefined =>
  xml?.split(`<w:${tag} w:val="`, 2)[1]?.split('"', 1)[0];

export function elementsIn(xml: string | undefined, tag: string, idName: string): Elements {
  const id = new RegExp(`w:${idName}="([^"]*)"`);
  const elements = (xml ?? '').split(`<w:${tag} `).slice(1);
  return new Map(elements.map((each) => [id.exec(each)?.[1], each.split(`</w:${tag}>`, 1).join('')]));
}

export function settingsIn(xml: string, baseTag: 'basedOn' | 'pStyle' | 'rStyle'): Style {
  // A tracked change holds the former settings, and a text box those of its own content.
  const own = xml.split(/<w:(?:[pr]PrChange|txbxContent)/, 1).join('');
  return {
    base: valueIn(own, baseTag),
    isHidden: /<w:vanish\b/.test(own) ? !/^(?:0|false|off)$/.test(valueIn(own, 'vanish') ?? '') : undefined,
    list: valueIn(own, 'numId'),
    level: valueIn(own, 'ilvl'),
  };
}

/** Fills in the settings that come from its style, and from those that this one is based on. */
export function inherited(own: Style, styles: Styles, basesLeft = MOST_BASES): Style {
  const named = own.base !== undefined && basesLeft > 0 ? styles.get(own.base) : undefined;
  if (!named) return own;
  const base = inherited(named, styles, basesLeft - 1);
  return {
    ...own,
    isHidden: own.isHidden ?? base.isHidden,
    list: own.list ?? base.list,
    level: own.level ?? base.level,
  };
}

export const stylesIn = (xml: string | undefined): Styles =>
  new Map(Array.from(elementsIn(xml, 'style', 'styleId'), ([id, each]) => [id, settingsIn(each, 'basedOn')]));

/** A field, such as a link, may start in a visible run and end in a hidden one. Without its end it would run on. */
const fieldEdgesIn = (xml: string): string =>
  (xml.match(/w:fldCharType="\w+"/g) ?? []).map((type) => `<w:r><w:fldChar ${type}/></w:r>`).join('');

/** Takes out each hidden run whole, with its pictures, text boxes and references to footnotes. */
export function withoutHiddenRuns(xml: string, styles: Styles): string {
  /** Whether the style of each open paragraph hides it. A text box puts paragraphs inside a run. */
  const paragraphs: (boolean | undefined)[] = [];
  const isHidden = (run: string): boolean | undefined =>
    inherited(settingsIn(run, 'rStyle'), styles).isHidden ?? paragraphs.at(-1);
  let openHiddenRuns = 0;
  let shown = '';
  for (const piece of xml.split(EDGE)) {
    const [opens, closes] = [OPENING.exec(piece)?.[1], CLOSING.exec(piece)?.[1]];
    // A paragraph's own `vanish` hides only the mark at its end.
    if (opens === 'p')
      paragraphs.push(inherited({ ...settingsIn(piece, 'pStyle'), isHidden: undefined }, styles).isHidden);
    if (opens === 'r' && (openHiddenRuns > 0 || isHidden(piece))) openHiddenRuns++;
    shown += openHiddenRuns > 0 ? fieldEdgesIn(piece) : piece;
    if (closes === 'p') paragraphs.pop();
    if (closes === 'r' && openHiddenRuns > 0) openHiddenRuns--;
  }
  return shown;
}
