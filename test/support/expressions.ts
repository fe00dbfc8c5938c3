import { createCompiler } from '../../server/brain/expressions/compile.ts';
import { fromJson, toJson } from '../../server/brain/expressions/convert.ts';
import { Run, type Vault } from '../../server/brain/expressions/run.ts';
import { linkValue } from '../../server/brain/expressions/values.ts';
import { folderOf } from '../../server/brain/paths.ts';

export interface MadeFile {
  path: string;
  size?: number;
  ctime?: number;
  mtime?: number;
  properties?: Record<string, unknown>;
  tags?: string[];
  /** As they stand between their brackets. */
  links?: string[];
  embeds?: string[];
}

interface World {
  /** The first is the row, and `this`. */
  files: MadeFile[];
  now: number;
  formulas?: Record<string, string>;
  /** The path that a target leads to. */
  resolve?: (fromPath: string, target: string) => string | undefined;
}

/** Works out expressions over files that exist only in memory. */
export function evaluatorFor({ files, now, formulas = {}, resolve = (_, target) => target }: World) {
  const linksIn = (id: number, written: string[] = []) => written.map((each) => linkValue(each, id));
  const vault: Vault = {
    fact: (id, name) => (name === 'folder' ? folderOf(files[id].path) : files[id][name]),
    property: (id, name) =>
      fromJson(new Map(Object.entries(files[id].properties ?? {})).get(name) ?? null, id),
    propertyNames: (id) => Object.keys(files[id].properties ?? {}),
    tags: (id) => files[id].tags ?? [],
    links: (id) => linksIn(id, files[id].links),
    isBroken: ({ from, target }) => vault.resolve(from, target) === undefined,
    embeds: (id) => linksIn(id, files[id].embeds),
    backlinks: (id) =>
      [...files.keys()].filter((from) =>
        vault.links(from).some(({ target }) => vault.resolve(from, target) === id),
      ),
    isBacklink: (from, to) => vault.backlinks(to).includes(from),
    resolve(from, target) {
      const wanted = resolve(files[from].path, target);
      const id = files.findIndex(({ path }) => path === wanted || path === `${wanted}.md`);
      return id === -1 ? undefined : id;
    },
  };
  return (source: string) => {
    const run = new Run(vault, now, 0);
    const value = createCompiler(new Map(Object.entries(formulas))).compile(source)(run);
    return { value: toJson(value, run), fault: run.fault };
  };
}
