import { createInterface } from 'node:readline/promises';
import { AppError } from '../contract/errors.ts';
import { standardInput } from '../platform/standard-input.ts';
import type { Common } from './command.ts';

type Cell = string | number | null | undefined;

/** Names from clients and files stay text: nothing in them can move the cursor or reorder a line. */
function inert(text: string): string {
  return text.replaceAll(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, '\uFFFD');
}

/** Prints a result as JSON for scripts, or in words for people. */
export function print({ json }: Common, value: unknown, inWords: () => string): void {
  process.stdout.write(`${json ? JSON.stringify(value) : inert(inWords())}\n`);
}

/** Words for people that are no part of the result. */
export function tell(text: string): void {
  process.stderr.write(`${inert(text)}\n`);
}

export function printFailure(options: Common, failure: AppError): void {
  if (options.json) print(options, failure, String);
  else tell(`${failure.message}\n${failure.remedy}`);
}

function aligned(rows: Cell[][]): string {
  const cells = rows.map((row) => row.map((cell) => String(cell ?? '-').replaceAll(/[\n\t]/g, ' ')));
  const widths = (cells[0] ?? []).map((_, column) =>
    cells.reduce((widest, row) => Math.max(widest, row[column]?.length ?? 0), 0),
  );
  return cells
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

export function table(rows: Record<string, Cell>[], whenEmpty: string): string {
  const [first] = rows;
  return first
    ? aligned([
        Object.keys(first).map((name) => name.toUpperCase()),
        ...rows.map((row) => Object.values(row)),
      ])
    : whenEmpty;
}

/** One labelled line for each field that has a value. */
export function fields(record: Record<string, Cell>): string {
  return aligned(Object.entries(record).filter(([, value]) => value !== undefined && value !== ''));
}

/** Local time, to the second. */
export function when(time: number | null): string | null {
  // Swedish is the locale that writes dates as ISO 8601 does.
  return time === null ? null : new Date(time).toLocaleString('sv');
}

/** Asks for a yes. With `--yes` it does not ask, and with `--json` it cannot. */
export async function confirm(options: Common & { yes?: boolean }, question: string): Promise<void> {
  if (options.yes) return;
  const unconfirmed = new AppError(
    'not_confirmed',
    `Nothing was done: "${question}" was not answered with yes.`,
    'Answer y, or add --yes.',
  );
  if (options.json) throw unconfirmed;
  const terminal = createInterface({ input: standardInput(), output: process.stderr });
  const answer = await new Promise<string>((resolve) => {
    terminal.once('line', resolve).once('close', () => resolve(''));
    terminal.setPrompt(`${inert(question)} [y/N] `);
    terminal.prompt();
  });
  terminal.close();
  if (!/^\s*y(es)?\s*$/i.test(answer)) throw unconfirmed;
}
