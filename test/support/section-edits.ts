import { expect } from 'vitest';
import { appendText } from '../../server/markdown/append.ts';
import { definitionsIn } from '../../server/markdown/footers.ts';
import { visibleText } from '../../server/markdown/hidden-spans.ts';
import { withHiddenKept } from '../../server/markdown/keep-hidden.ts';
import { parsePage } from '../../server/markdown/parse-page.ts';
import { readBody } from '../../server/markdown/prose.ts';
import { replaceSection } from '../../server/markdown/replace-section.ts';
import { findSection } from '../../server/markdown/sections.ts';
import { refusalOf } from './markdown-samples.ts';

const ADDED = 'Zebra crossing';
const filledLines = (text: string) => text.split(/\r\n?|\n/).filter((line) => line.trim() !== '');
const named = (headings) => headings.map(({ level, text }) => `${level} ${text}`);

/** Appends under, replaces and puts back each section that can be named. Gives how many there were. */
export function expectEditsStayInTheirSections(fileText: string, bullet: boolean) {
  const { text, headings, properties, bodyStart } = parsePage(fileText, 'a.md');
  const pluginData = fileText.slice(text.length).trim();
  const { prose } = readBody(text, bodyStart);
  let edited = 0;

  for (const heading of headings) {
    const name = `${'#'.repeat(heading.level)} ${heading.text}`;
    if (refusalOf(() => replaceSection(text, name, ADDED, { bullet }))) continue;
    edited++;
    const { start, end } = findSection(text, headings, name);
    const saved = (visible: string) => {
      const file = withHiddenKept(fileText, visible);
      if (fileText.startsWith(text)) expect(file).toContain(pluginData);
      expect(visibleText(file).trimEnd()).toBe(visible.trimEnd());
      expect(parsePage(file, 'a.md').properties).toEqual(properties);
      return visible;
    };

    const putBack = replaceSection(text, name, text.slice(start, end), { bullet });
    expect(withHiddenKept(fileText, putBack)).toBe(fileText);

    const appended = saved(appendText(text, ADDED, { heading: name, bullet }));
    const grown = parsePage(appended, 'a.md').headings;
    expect(named(grown)).toEqual(named(headings));
    const others = filledLines(appended).filter((line) => !line.includes(ADDED));
    expect(others.slice(0, filledLines(text).length)).toEqual(filledLines(text));
    const section = findSection(appended, grown, name);
    expect(appended.slice(section.start, section.end)).toContain(ADDED);

    const replaced = saved(replaceSection(text, name, ADDED, { bullet }));
    expect(replaced).toContain(ADDED);
    expect(replaced.slice(0, heading.end)).toBe(text.slice(0, heading.end));
    expect(replaced.endsWith(text.slice(end))).toBe(true);
    const beside = headings.filter((each) => each.start <= start || each.start >= end);
    expect(named(parsePage(replaced, 'a.md').headings)).toEqual(expect.arrayContaining(named(beside)));
    const [, id] = /^[\r\n]+(\s*id:: \S+)/.exec(text.slice(heading.end)) ?? [];
    if (id && bullet) expect(replaced).toContain(id);
    for (const definition of definitionsIn(text, prose, { start, end })) {
      if (text.slice(0, start).toLowerCase().includes(definition.label))
        expect(replaced).toContain(text.slice(definition.start, definition.end).trim());
    }
  }
  return edited;
}
