import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Fence, foldPath } from '../../access/fence.ts';
import type { IndexedSource } from '../catalog/config.ts';
import { stampOf, statOf } from '../sync/disk.ts';

const CONFIG = 'logseq/config.edn';

const kept = new Map<string, { stamp: string; folded: string[] }>();

/** The folded paths under `:hidden`. Logseq writes them from the graph's folder, or from `pages` with `../`. */
function hiddenIn(config: string): string[] {
  const uncommented = config.replaceAll(/("(?:[^"\\]|\\.)*")|;.*/g, '$1');
  const [, list = ''] = /(?<!#_\s*):hidden\s*\[((?:"[^"]*"|[^"\]])*)/.exec(uncommented) ?? [];
  return [...list.matchAll(/"([^"]*)"/g)]
    .map(([, path = '']) => path.replaceAll(/^(?:\.{0,2}\/)+|\/+$/g, ''))
    .filter((path) => path !== '')
    .flatMap((path) => [path, `${path}.md`])
    .map(foldPath);
}

function hiddenByEditor({ folder, logseq }: IndexedSource): string[] {
  if (!logseq) return [];
  const stats = statOf(folder, CONFIG);
  const known = kept.get(folder);
  // It is missing or empty while it is being saved.
  if (!stats?.size || stampOf(stats) === known?.stamp) return known?.folded ?? [];
  const folded = hiddenIn(readFileSync(join(folder, CONFIG), 'utf8'));
  kept.set(folder, { stamp: stampOf(stats), folded });
  return folded;
}

/** What the owner has hidden from their own editor is not there for clients either. */
export function withEditorHidden(fence: Fence, sources: ReadonlyMap<string, IndexedSource>): Fence {
  return fence.map((each) => {
    const source = sources.get(each.source);
    return { ...each, deny: [...each.deny, ...(source ? hiddenByEditor(source) : [])] };
  });
}
