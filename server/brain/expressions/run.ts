import { foldPath } from '../../access/fence.ts';
import { AppError } from '../../contract/errors.ts';
import { parseDate } from './time.ts';
import type { Link, Value } from './values.ts';

/** A step is about one comparison. Other calls get their turn only between pages. */
const STEPS_PER_PAGE = 250_000;
const STEPS_PER_CALL = 50_000_000;
const STEPS_AT_ONCE = 400;
const CHARS_PER_STEP = 4;
const NEW_TARGET_STEPS = 200;
const MOST_REMEMBERED = 5000;
const NAMING_PROPERTY = /^(?:title|alias|aliases|slug)$/i;

export interface FileFacts {
  path: string;
  folder: string;
  title: string;
  type: string;
  date: string | null;
  size: number;
  ctime: number;
  mtime: number;
}

/** The files that an expression can ask about, by number. No other file exists for it. */
export interface Vault {
  fact<Name extends keyof FileFacts>(file: number, name: Name): FileFacts[Name];
  /** Null when it is missing or has no value. */
  property(file: number, name: string): Value;
  propertyNames(file: number): string[];
  tags(file: number): string[];
  links(file: number): Link[];
  embeds(file: number): Link[];
  /** Whether the link is known to lead nowhere. */
  isBroken(link: Link): boolean;
  /** The files that link to this one, each once. */
  backlinks(file: number): number[];
  /** Quick when many files are asked about one `to`. */
  isBacklink(from: number, to: number): boolean;
  resolve(from: number, target: string): number | undefined;
}

/** What `value`, `index` and `acc` stand for inside `filter`, `map` and `reduce`. */
export interface Item {
  value: Value;
  index: number;
  acc: Value;
}

export type Evaluate = (run: Run) => Value;

/** An expression meets the same few texts on page after page. */
function remembering<Result>(read: (text: string) => Result): (text: string) => Result {
  const known = new Map<string, Result>();
  return (text) => {
    const kept = known.get(text);
    if (kept !== undefined) return kept;
    const result = read(text);
    if (known.size < MOST_REMEMBERED) known.set(text, result);
    return result;
  };
}

/** The state of one call's expressions, as they are worked out for one file after another. */
export class Run {
  /** The file that `file` and bare property names refer to. */
  row = 0;
  item: Item = { value: null, index: 0, acc: null };
  /** The formulas that have been worked out for this row. */
  readonly formulas = new Map<string, Value>();
  /** The first thing that could not be worked out. It names types and functions, never a value. */
  fault: string | undefined;
  /** Once it is set for a row, it gathers the files whose names or properties go into a result. */
  drawnOn: Set<number> | undefined;
  readonly parseDate = remembering(parseDate);
  readonly foldPath = remembering(foldPath);
  private readonly targets = new Set<string | number>();
  private steps = 0;
  private stepsBeforeRow = 0;
  private stepsAtPause = 0;

  constructor(
    readonly vault: Vault,
    readonly now: number,
    /** The file that `this` refers to. */
    readonly self?: number,
  ) {}

  moveTo(row: number): void {
    this.row = row;
    this.drawnOn = undefined;
    this.stepsBeforeRow = this.steps;
    if (this.formulas.size > 0) this.formulas.clear();
  }

  /** Whether so much has been done since this was last true that other calls may be waiting. */
  isDueToPause(): boolean {
    const isDue = this.steps - this.stepsAtPause > STEPS_AT_ONCE;
    if (isDue) this.stepsAtPause = this.steps;
    return isDue;
  }

  nameOf(file: number, name: 'path' | 'title'): string {
    this.drawnOn?.add(file);
    return this.vault.fact(file, name);
  }

  property(file: number, name: string): Value {
    if (this.drawnOn && (file !== this.row || NAMING_PROPERTY.test(name))) this.drawnOn.add(file);
    return this.vault.property(file, name);
  }

  resolve({ from, target, to }: Link): number | undefined {
    if (to !== undefined) return to ?? undefined;
    this.spendOnTarget(target);
    return this.vault.resolve(from, target);
  }

  isBacklink(from: number, to: number): boolean {
    this.spendOnTarget(to);
    return this.vault.isBacklink(from, to);
  }

  /** The first look for a target goes to the database. */
  private spendOnTarget(target: string | number): void {
    if (!this.targets.has(target)) this.spend(NEW_TARGET_STEPS);
    this.targets.add(target);
  }

  /** Called before the work is done, so that nothing too large is ever made. */
  spend(steps: number): void {
    this.steps += steps;
    if (this.steps - this.stepsBeforeRow > STEPS_PER_PAGE) throw tooMuch('page', STEPS_PER_PAGE);
    if (this.steps > STEPS_PER_CALL) throw tooMuch('call', STEPS_PER_CALL);
  }

  spendOnText(chars: number): void {
    this.spend(chars / CHARS_PER_STEP);
  }

  /** One page's odd value must not fail the whole call, so its result is null and the fault is kept for a hint. */
  fail(fault: string): null {
    this.fault ??= fault;
    return null;
  }
}

function tooMuch(what: 'page' | 'call', limit: number): AppError {
  return new AppError(
    'too_large',
    `These expressions take more than the limit of ${limit.toLocaleString('en')} steps for one ${what}.`,
    'Use simpler expressions, or narrow the pages by folder or tag.',
  );
}
