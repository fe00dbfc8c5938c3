import { parseText } from '../../markdown/parse-page.ts';

/** Whether text that is not Markdown holds one of a page's private marks. Nothing in it counts as code. */
export function hasPrivateMark(text: string): boolean {
  if (!/private|visibility/i.test(text)) return false;
  const withoutCode = text.replaceAll(/`|~~~/g, ' ').replaceAll(/^[ \t>]+|(?<=[ \t])[ \t]+/gm, '');
  return parseText(text, '').private || parseText(withoutCode, '').private;
}
