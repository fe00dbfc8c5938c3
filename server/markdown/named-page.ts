import { isBlockRef } from './block-refs.ts';
import { percentDecoded } from './inline.ts';

/** What a client means by a text that it gives in place of a slug. */
export interface NamedPage {
  /** A slug, the end of one, a title, an alias or a `((uuid))`. */
  target: string;
  /** A heading, `Heading#Subheading`, `^block` or `((uuid))`. */
  anchor: string | undefined;
  /** `bare` is a link without its brackets, such as `Page#Heading`, and `plain` is no link. */
  form: 'link' | 'bare' | 'plain';
}

const WIKILINK = /^[!#]?\[\[([^[\]]+)\]\]$/;
const MARKDOWN_LINK = /^!?\[[^\]]*\]\(<?([^<>]+)>?\)$/;
const LOGSEQ_EMBED = /^\{\{embed (.+)\}\}$/;
/** In `C# notes` and `Issue #12` the mark is part of the name. */
const BARE_LINK = /\S#\S|\|/;

function withAnchor(written: string, form: NamedPage['form']): NamedPage {
  const [destination = ''] = written.split(/\\?\|/, 1);
  const [target = '', anchor] = destination.split(/#(.+)/);
  return { target: target.trim(), anchor: anchor?.trim(), form };
}

export function namedPage(given: string): NamedPage {
  const written = LOGSEQ_EMBED.exec(given.trim())?.[1] ?? given.trim();
  if (isBlockRef(written)) return { target: written, anchor: written, form: 'link' };
  const [, inside] = WIKILINK.exec(written) ?? [];
  if (inside) return withAnchor(inside, 'link');
  const [, destination] = MARKDOWN_LINK.exec(written) ?? [];
  if (destination) return withAnchor(percentDecoded(destination), 'link');
  return BARE_LINK.test(written)
    ? withAnchor(written, 'bare')
    : { target: written, anchor: undefined, form: 'plain' };
}
