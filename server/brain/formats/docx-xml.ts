// What Mammoth does not read of a Word document, taken from its XML.

/** A style's settings, its own or those of the style that it is based on. */
export interface Style {
  isHidden: boolean | undefined;
  list: string | undefined;
  level: string | undefined;
}

export type Styles = Map<string | undefined, Style>;

const MOST_BASES = 10;

export const valueIn = (xml: string | undefined, tag: string): string | undefined =>
  new RegExp(`<w:${tag} w:val="([^"]*)"`).exec(xml ?? '')?.[1];

/** The XML of each element, by its id. */
export function elementsIn(
  xml: string | undefined,
  tag: string,
  idName: string,
): Map<string | undefined, string> {
  const id = new RegExp(`w:${idName}="([^"]*)"`);
  const elements = (xml ?? '').split(`<w:${tag} `).slice(1);
  return new Map(elements.map((each) => [id.exec(each)?.[1], each.split(`</w:${tag}>`, 1).join('')]));
}

/** All of a part, cut where each paragraph starts. */
export const paragraphsIn = (xml: string): string[] => xml.split(/(?=<w:p[ >])/);

export function settingsIn(xml: string): Style {
  // A tracked change holds the former settings.
  const current = xml.split(/<w:[pr]PrChange/, 1).join('');
  return {
    isHidden: /<w:vanish\b/.test(current)
      ? !/^(?:0|false|off)$/.test(valueIn(current, 'vanish') ?? '')
      : undefined,
    list: valueIn(current, 'numId'),
    level: valueIn(current, 'ilvl'),
  };
}

export const basedOn = (own: Style, base: Style | undefined): Style => ({
  isHidden: own.isHidden ?? base?.isHidden,
  list: own.list ?? base?.list,
  level: own.level ?? base?.level,
});

export function stylesIn(xml: string | undefined): Styles {
  const elements = [...elementsIn(xml, 'style', 'styleId')].filter(([id]) => id !== undefined);
  const styles: Styles = new Map(elements.map(([id, style]) => [id, settingsIn(style)]));
  const bases = new Map(elements.map(([id, style]) => [id, valueIn(style, 'basedOn')]));
  for (let round = 0; round < MOST_BASES; round++)
    for (const [id, style] of styles) styles.set(id, basedOn(style, styles.get(bases.get(id))));
  return styles;
}

export function withoutHiddenText(xml: string, styles: Styles): string {
  const runs = paragraphsIn(xml).flatMap((paragraph) => {
    const ofParagraph = styles.get(valueIn(paragraph, 'pStyle'));
    return paragraph.split(/(?=<w:r[ >])/).map((run) => {
      const { isHidden } = basedOn(basedOn(settingsIn(run), styles.get(valueIn(run, 'rStyle'))), ofParagraph);
      return isHidden ? run.replaceAll(/(<w:t(?: [^<>]*)?>)[^<]*/g, '$1') : run;
    });
  });
  return runs.join('');
}
