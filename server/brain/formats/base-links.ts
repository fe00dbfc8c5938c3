import { parseDocument, type Scalar, visit } from 'yaml';
import { AppError } from '../../contract/errors.ts';
import { scanInline } from '../../markdown/inline.ts';
import type { Link } from '../../markdown/parsed-page.ts';
import { splice } from '../../markdown/splice.ts';
import type { Retarget } from './format.ts';

/** In `link("Name")`, `file.hasLink("Name")`, `file("Name")` or `file.path == "a/b.md"`. YAML may escape the quotes. */
const QUOTED_NAME =
  /(?<opener>(?:\b(?:link|hasLink|file)\(|(?<isPath>\bfile\.path *[!=]=)) *(?<quote>\\?"|''?))(?<name>[^"\\[\]#\r\n]{1,1000}?)\k<quote>(?!')/g;

interface BaseLink extends Link {
  /** YAML then doubles an apostrophe. */
  isInSingleQuotes: boolean;
}

function linksInScalar(yaml: string, { range, type }: Scalar): BaseLink[] {
  const [offset = 0, end = 0] = range ?? [];
  const written = yaml.slice(offset, end);
  const links = scanInline(written, offset).links.filter(({ syntax }) => syntax === 'wiki');
  for (const { index, groups: { opener = '', isPath, name = '' } = {} } of written.matchAll(QUOTED_NAME)) {
    if (name.includes('://')) continue;
    const start = offset + index + opener.length;
    const [syntax, target] = isPath ? (['markdown', `/${name}`] as const) : (['wiki', name] as const);
    links.push({ start, end: start + name.length, syntax, target, embed: false, type: 'mentions' });
  }
  const isInSingleQuotes = type === 'QUOTE_SINGLE';
  return links
    .sort((a, b) => a.start - b.start)
    .map((link) => ({
      ...link,
      target: isInSingleQuotes ? link.target.replaceAll("''", "'") : link.target,
      isInSingleQuotes,
    }));
}

/** The files that a base's expressions name, as far as its YAML can be read. */
export function baseLinks(yaml: string): BaseLink[] {
  const links: BaseLink[][] = [];
  visit(parseDocument(yaml), { Scalar: (_, scalar) => void links.push(linksInScalar(yaml, scalar)) });
  return links.flat();
}

export function relinkBase(yaml: string, retarget: Retarget): string {
  const links = baseLinks(yaml).map((link) => ({ link, target: retarget(link) ?? link.target }));
  const changed = links.filter(({ link, target }) => target !== link.target);
  if (!changed[0]) return yaml;
  const rewritten = splice(
    yaml,
    changed.map(({ link, target }) => {
      const name = link.syntax === 'markdown' ? target.replace(/^\//, '') : target;
      return { ...link, insert: link.isInSingleQuotes ? name.replaceAll("'", "''") : name };
    }),
  );

  const reread = baseLinks(rewritten);
  const brokeYaml = parseDocument(rewritten).errors.length > parseDocument(yaml).errors.length;
  if (!brokeYaml && links.every(({ target }, at) => reread[at]?.target === target)) return rewritten;
  throw new AppError(
    'link_not_rewritable',
    `A base names this file, and "${changed[0].target}" cannot be written there.`,
    'Choose a name without quotes or any of [ ] | # ^ :',
  );
}
