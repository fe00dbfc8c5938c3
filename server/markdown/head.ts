import { isScalar } from 'yaml';
import { frontmatterLinks, mightHoldLinks } from './frontmatter-links.ts';
import { locateFrontmatter } from './frontmatter-place.ts';
import { type Frontmatter, readFrontmatter } from './frontmatter.ts';
import { bomLength } from './lines.ts';
import { logseqProperties } from './logseq.ts';
import type { ParsedPage } from './parsed-page.ts';
import { readPlainYaml } from './plain-yaml.ts';
import type { Properties } from './property-values.ts';

/** What the top of a page says of it, in YAML or in Logseq's syntax. Invalid YAML gives no properties. */
export function readHead(text: string): Pick<ParsedPage, 'bodyStart' | 'properties' | 'links' | 'problem'> {
  const place = locateFrontmatter(text);
  const bodyStart = place?.bodyStart ?? bomLength(text);
  const yaml = place ? text.slice(place.start, place.end) : '';
  const plain = mightHoldLinks(yaml) ? null : readPlainYaml(yaml);
  const parsed = plain ? null : readFrontmatter(text);
  const logseq = Object.fromEntries(logseqProperties(text, bodyStart).map(({ key, value }) => [key, value]));
  return {
    bodyStart,
    properties: { ...logseq, ...(plain ?? parsed?.properties), ...titleAsWritten(parsed) },
    links: parsed ? frontmatterLinks(text, parsed) : [],
    problem: parsed?.fault ? problemOf(parsed.fault) : null,
  };
}

function problemOf({ line, reason }: NonNullable<Frontmatter['fault']>): string {
  return `Its frontmatter is not valid YAML, so it has no properties. Correct line ${line}: ${reason}.`;
}

/** To YAML, the titles `007` and `1.10` are the numbers 7 and 1.1. */
function titleAsWritten(frontmatter: Frontmatter | null): Properties {
  const title = frontmatter?.map?.get('title', true);
  return isScalar(title) && typeof title.value === 'number' ? { title: title.source } : {};
}
