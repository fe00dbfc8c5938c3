import { parseDocument, type Scalar, visit } from 'yaml';
import { AppError } from '../../contract/errors.ts';
import { scanInline } from '../../markdown/inline.ts';
import type { Link } from '../../markdown/parsed-page.ts';
import { splice } from '../../markdown/splice.ts';
import type { Retarget } from './format.ts';

/** A string in an expression, after `opener`. YAML may escape its quotes. */
function quotedAfter(opener: RegExp): RegExp {
  const string = /(?<quote>\\?"|''?)(?<name>[^"\\[\]#\r\n]{1,1000}?)\k<quote>(?!')/;
  return new RegExp(`(?:${opener.source}) *${string.source}`, 'g');
}

const FILE_NAME = quotedAfter(/\b(?:link|hasLink|file)\(|(?<isPath>\bfile\.path *[!=]=)/);
const FOLDER_NAME = quotedAfter(/\binFolder\(|\bfile\.folder *[!=]=/);

interface BaseLink extends Link {
  /** YAML then doubles an apostrophe. */
  isInSingleQuotes: boolean;
}

/** Finds names in the text of one YAML scalar, which starts at `offset`. */
type Finder = (written: string, offset: number) => Link[];

function quotedNames(pattern: RegExp, written: string, offset: number): Link[] {
  const links: Link[] = [];
  for (const { index, 0: whole, groups: { isPath, quote = '', name = '' } = {} } of written.matchAll(
    pattern,
  )) {
    if (name.includes('://')) continue;
    const end = offset + index + whole.length - quote.length;
    const [syntax, target] = isPath ? (['markdown', `/${name}`] as const) : (['wiki', name] as const);
    links.push({ start: end - name.length, end, syntax, target, embed: false, type: 'mentions' });
  }
  return links;
}

const findFiles: Finder = (written, offset) => [
  ...scanInline(written, offset).links.filter(({ syntax }) => syntax === 'wiki'),
  ...quotedNames(FILE_NAME, written, offset),
];
const findFolders: Finder = (written, offset) => quotedNames(FOLDER_NAME, written, offset);

function linksInScalar(yaml: string, { range, type }: Scalar, find: Finder): BaseLink[] {
  const [offset = 0, end = 0] = range ?? [];
  const links = find(yaml.slice(offset, end), offset);
  const isInSingleQuotes = type === 'QUOTE_SINGLE';
  return links
    .sort((a, b) => a.start - b.start)
    .map((link) => ({
      ...link,
      target: isInSingleQuotes ? link.target.replaceAll("''", "'") : link.target,
      isInSingleQuotes,
    }));
}

function namesIn(yaml: string, find: Finder): BaseLink[] {
  const links: BaseLink[][] = [];
  visit(parseDocument(yaml), { Scalar: (_, scalar) => void links.push(linksInScalar(yaml, scalar, find)) });
  return links.flat();
}

function renamed(yaml: string, find: Finder, retarget: Retarget): string {
  const links = namesIn(yaml, find).map((link) => ({ link, target: retarget(link) ?? link.target }));
  const changed = links.filter(({ link, target }) => target !== link.target);
  if (!changed[0]) return yaml;
  const rewritten = splice(
    yaml,
    changed.map(({ link, target }) => {
      const name = link.syntax === 'markdown' ? target.replace(/^\//, '') : target;
      return { ...link, insert: link.isInSingleQuotes ? name.replaceAll("'", "''") : name };
    }),
  );

  const reread = namesIn(rewritten, find);
  const brokeYaml = parseDocument(rewritten).errors.length > parseDocument(yaml).errors.length;
  if (!brokeYaml && links.every(({ target }, at) => reread[at]?.target === target)) return rewritten;
  throw new AppError(
    'link_not_rewritable',
    `A base names what would move, and "${changed[0].target}" cannot be written there.`,
    'Choose a name without quotes or any of [ ] | # ^ :',
  );
}

/** The files that a base's expressions name, as far as its YAML can be read. */
export const baseLinks = (yaml: string): Link[] => namesIn(yaml, findFiles);

export const relinkBase = (yaml: string, retarget: Retarget): string => renamed(yaml, findFiles, retarget);

export function refolderBase(yaml: string, moved: (folder: string) => string | undefined): string {
  return renamed(yaml, findFolders, ({ target }) => moved(target.replace(/\/$/, '')));
}
