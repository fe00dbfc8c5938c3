import { BODY_BYTES, jsonBytes } from '../../answer-size.ts';
import { compareKeys, type SortKey, sortKeyOf } from '../../expressions/compare.ts';
import { createCompiler, type Formulas } from '../../expressions/compile.ts';
import { toJson } from '../../expressions/convert.ts';
import { type Evaluate, Run } from '../../expressions/run.ts';
import { isTruthy } from '../../expressions/values.ts';
import type { Sight } from '../../gate/sight.ts';
import type { Mask } from '../../search/engine.ts';
import { takingTurns } from '../../sync/walk.ts';
import type { IndexParts } from '../parts.ts';
import { confirmAll } from './counting.ts';
import { eachPage } from './each-page.ts';
import { firstInOrder } from './first-in-order.ts';
import { type Group, groupCounter } from './groups.ts';
import { propertyHints } from './property-hints.ts';
import { type SightedVault, vaultIn } from './vault.ts';

// Expressions need several libraries, so import this file with `await import` when a call has one.

export interface SortBy {
  key: Evaluate;
  isDescending: boolean;
}

export type Fields = [name: string, value: Evaluate][];

interface Keyed {
  id: number;
  keys: SortKey[];
}

const MOST_GROUPS = 200;
const SQL_DIRECTION = /(?<=[\p{L}\p{N})\]]) (asc|desc)$/iu;
/** Found in an expression that can read more of another file than its name. */
const OPENS_FILES = /asFile|\bfile\s*\(|\bthis\b|backlinks\s*[.[]/;

/** One call's expressions, worked out over the pages in its sight. Compile them all before asking anything. */
export class Evaluation {
  private readonly vault: SightedVault;
  private readonly run: Run;
  private compiler = createCompiler();

  constructor(
    private readonly parts: IndexParts,
    private readonly sight: Sight,
    now: number,
    /** The file that `this` refers to in a base. */
    self?: number,
  ) {
    this.vault = vaultIn(parts, sight);
    this.run = new Run(this.vault, now, self);
  }

  /** What is compiled from now on belongs to a base with these formulas. */
  useFormulas(formulas: Formulas): void {
    this.compiler = createCompiler(formulas);
  }

  compile(source: string): Evaluate {
    return this.compiler.compile(source);
  }

  /** A leading `-` means descending, for a value of any type. So does SQL's `rating desc`. */
  compileSort(source: string): SortBy {
    const [word = '', direction = ''] = SQL_DIRECTION.exec(source) ?? [];
    const signed = source.slice(0, source.length - word.length);
    const key = signed.replace(/^\s*-/, ' ');
    return { key: this.compile(key), isDescending: key !== signed || direction.toLowerCase() === 'desc' };
  }

  private async visit(mask: Mask, visit: (id: number) => void): Promise<void> {
    if (this.compiler.sources.some((source) => source.includes('backlinks')))
      await this.vault.findAllBacklinks();
    const visitRow = (id: number): void => {
      this.run.moveTo(id);
      visit(id);
    };
    await eachPage(mask, visitRow, () => this.run.isDueToPause());
  }

  async passing(mask: Mask, test: Evaluate): Promise<Mask> {
    const kept = new Uint8Array(mask.length);
    await this.visit(mask, (id) => {
      if (isTruthy(test(this.run))) kept[id] = 1;
    });
    return kept;
  }

  /** The first `count` pages in order. Pages that tie go by their path. */
  async sorted(mask: Mask, sort: SortBy[], count: number): Promise<number[]> {
    const { run, vault } = this;
    const compare = (a: Keyed, b: Keyed): number => {
      for (let at = 0; at < sort.length; at++) {
        const order = compareKeys(a.keys[at] ?? null, b.keys[at] ?? null, sort[at]?.isDescending);
        if (order !== 0) return order;
      }
      const [first, second] = [vault.fact(a.id, 'path'), vault.fact(b.id, 'path')];
      return first === second ? a.id - b.id : first < second ? -1 : 1;
    };
    const first = firstInOrder(count, compare);
    await this.visit(mask, (id) => first.add({ id, keys: sort.map(({ key }) => sortKeyOf(key(run), run)) }));
    return first.all().map(({ id }) => id);
  }

  /** The largest groups, and how many there are in all. */
  async groups(mask: Mask, key: Evaluate): Promise<{ groups: Group[]; total: number }> {
    const counter = groupCounter(this.run, key);
    await this.visit(mask, counter.add);
    const { groups, total, witnesses, drawnOn } = await counter.largest(MOST_GROUPS);
    await confirmAll(this.parts, this.sight, witnesses);
    await this.record(drawnOn);
    for (const [at, id] of witnesses.entries()) {
      const group = groups[at];
      if (group?.count === 1 && typeof group.key === 'string') this.quote(id, [group.key]);
    }
    return { groups, total };
  }

  /** Each page's fields, by the names given. It stops at the page that overfills `bytes`. */
  async fields(ids: number[], fields: Fields, bytes = BODY_BYTES): Promise<Record<string, unknown>[]> {
    const { run } = this;
    const pause = takingTurns();
    const rows = [];
    const others = new Set<number>();
    let room = bytes;
    for (const id of ids) {
      run.moveTo(id);
      const drawnOn = (run.drawnOn = new Set<number>());
      const row = Object.fromEntries(fields.map(([name, value]) => [name, toJson(value(run), run)]));
      room -= jsonBytes(row);
      if (room < 0 && rows.length > 0) break;
      rows.push(row);
      this.quote(id, Object.values(row));
      for (const other of drawnOn) if (other !== id) others.add(other);
      await pause();
    }
    await this.record([...others]);
    return rows;
  }

  private async record(ids: number[]): Promise<void> {
    await confirmAll(this.parts, this.sight, ids);
    const depth = this.compiler.sources.some((source) => OPENS_FILES.test(source)) ? 'snippet' : 'name';
    for (const file of this.parts.catalog.byIds(ids)) this.sight.record(file, depth);
  }

  /** Any value of a page is a piece of it, unless its path says as much. */
  private quote(id: number, values: unknown[]): void {
    const path = this.vault.fact(id, 'path');
    const value = values
      .flat()
      .find((each) => each !== null && !(typeof each === 'string' && path.includes(each)));
    if (value === undefined) return;
    // Of an object, only the bracket that opens it is sure to stand in the answer.
    const text = typeof value === 'string' ? value : JSON.stringify(value).replace(/".*/s, '');
    for (const file of this.parts.catalog.byIds([id])) this.sight.quote(file, text);
  }

  /** What may have gone wrong without being an error: a property that no page has, or a value of the wrong type. */
  async hints(): Promise<string[]> {
    const unmet = [...this.compiler.properties].filter((name) => !this.vault.hasMet(name));
    const hints = await propertyHints(this.parts, this.sight, unmet, this.compiler.sources);
    return this.run.fault
      ? [...hints, `On some pages the result is null, because ${this.run.fault}.`]
      : hints;
  }
}
