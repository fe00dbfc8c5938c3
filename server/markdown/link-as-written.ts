const REACH_CHARS = 1000;

/**
 * A link as Obsidian spells it for a base: its target and anchor, a bar, and the text that a reader sees.
 * `start` is where its target lies in the page's text.
 */
export function linkAsWritten(text: string, start: number, target: string): string {
  const before = text.slice(Math.max(0, start - REACH_CHARS), start);
  const after = text.slice(start, start + REACH_CHARS);
  const isWiki = before.trimEnd().endsWith('[[');
  const [inside = ''] = after.split(isWiki ? ']]' : /[)>\s]/, 1);
  const [destination = '', ...alias] = inside.split(/\\?\|/);
  const anchor = /#.+/.exec(destination)?.[0].trimEnd() ?? '';
  const label = isWiki ? alias.join('|').trim() : /\[([^[\]]*)\]\(\s*<?$/.exec(before)?.[1];
  return `${target}${anchor}|${label || target + anchor.replaceAll('#', ' > ')}`;
}
