import { AppError } from '../contract/errors.ts';
import { hiddenSpans, unmaskedText, visibleText, withoutHiddenRows } from './hidden-spans.ts';
import { parsePage } from './parse-page.ts';
import type { ParsedPage } from './parsed-page.ts';
import { assertStillPluginData, withPluginDataKept } from './plugin-data.ts';
import { assertStillMasked, secretsFor, withSecrets } from './secrets/keep-secrets.ts';
import { type IsReleased, maskSecrets } from './secrets/mask.ts';
import { MARKER } from './secrets/secret.ts';
import { type Splice, splice } from './splice.ts';
import { rowNumberOf, type Table, type TableLine, tablesOf } from './tables.ts';

/**
 * The file's new text, given what a client made of its visible text. Whether this refuses never depends on
 * what the hidden lines or the secrets say, so a client cannot probe them.
 */
export function withHiddenKept(
  fileText: string,
  newVisibleText: string,
  isReleased?: IsReleased,
  oldVisibleText = visibleText(fileText, isReleased),
): string {
  const withMarkers = withLinesKept(fileText, newVisibleText);
  if (!oldVisibleText.includes(MARKER) && !newVisibleText.includes(MARKER)) return withMarkers;

  const masked = maskSecrets(unmaskedText(fileText), isReleased);
  // As it will be read, since a client can hide a label in a private row of its own.
  const newMasked = unmaskedText(withMarkers);
  const secrets = secretsFor(masked, newMasked);
  const newFileText = withLinesKept(fileText, withSecrets(newVisibleText, secrets));
  assertStillMasked(unmaskedText(newFileText), newMasked, secrets);
  return newFileText;
}

function withLinesKept(fileText: string, newVisibleText: string): string {
  const tables = tablesOf(fileText);
  const oldText = withoutHiddenRows(fileText);
  const written = renumbered(withPluginDataKept(oldText, newVisibleText), tables);
  const newTables = tablesOf(written);
  if (newTables.some(({ closed, lines }) => !closed && lines.some(isHidden))) throw brokenTable();

  const restored = placeHidden(fileText, tables, newTables);
  const newFileText = splice(written, restored);
  if (restored.length > 0) assertStillHidden(newFileText, written, restored);
  // As it will be read, since a client can hide the plugin's property in a private row of its own.
  assertStillPluginData(oldText, withoutHiddenRows(newFileText));
  return newFileText;
}

function isHidden({ role }: TableLine): boolean {
  return role === 'hidden';
}

/** A client cannot know which numbers hidden rows have taken, so its new rows are numbered after them. */
function renumbered(text: string, oldTables: Table[]): string {
  const numbersOf = (lines: TableLine[]): number[] => lines.map((line) => rowNumberOf(line.text) ?? 0);
  const highest = (numbers: number[]): number => numbers.reduce((a, b) => Math.max(a, b), 0);
  const splices = (['facts', 'takes'] as const).flatMap((kind) => {
    const linesIn = (tables: Table[]): TableLine[] =>
      tables.flatMap((table) => (table.kind === kind ? table.lines : []));
    const old = linesIn(oldTables);
    const lastHidden = highest(numbersOf(old.filter(isHidden)));
    if (lastHidden === 0) return [];
    const known = new Set(numbersOf(old.filter((line) => !isHidden(line))));
    const lines = linesIn(tablesOf(text));
    let last = Math.max(lastHidden, highest(numbersOf(lines)));
    return lines.flatMap(({ start, end, text: row }) => {
      const number = rowNumberOf(row);
      if (number === null || number > lastHidden || known.has(number)) return [];
      return { start, end, insert: row.replace(/\d+/, String(++last)) };
    });
  });
  return splice(text, splices);
}

/** Each hidden line goes back below the nearest line above it that the client kept. */
function placeHidden(fileText: string, oldTables: Table[], newTables: Table[]): Splice[] {
  if (!oldTables.some(({ lines }) => lines.some(isHidden))) return [];
  const kept = new Map(namedLines(newTables).map(({ name, line }) => [name, line]));
  const splices: Splice[] = [];
  let position = 0;
  for (const { name, line, opens, guards } of namedLines(oldTables)) {
    const match = isHidden(line) ? undefined : kept.get(name);
    if (guards && !match && (opens || line.role === 'marker')) throw brokenTable();
    if (match) position = Math.max(position, match.next);
    if (isHidden(line))
      splices.push({ start: position, end: position, insert: fileText.slice(line.start, line.next) });
  }
  return splices;
}

interface NamedLine {
  /** The same for a line before and after an edit: a fact keeps its name when its cells change. */
  name: string;
  line: TableLine;
  opens: boolean;
  /** Whether its table holds hidden lines. */
  guards: boolean;
}

function namedLines(tables: Table[]): NamedLine[] {
  const counts = new Map<string, number>();
  function counted(name: string): string {
    const count = (counts.get(name) ?? 0) + 1;
    counts.set(name, count);
    return `${name} ${count}`;
  }
  return tables.flatMap(({ kind, lines }) => {
    const table = counted(kind);
    const guards = lines.some(isHidden);
    return lines.map((line, index) => {
      const identity = rowNumberOf(line.text) ?? line.text.replaceAll(/[\s:-]/g, '');
      return { name: counted(`${table} ${line.role} ${identity}`), line, opens: index === 0, guards };
    });
  });
}

function assertStillHidden(newFileText: string, written: string, restored: Splice[]): void {
  const hiddenEnds = new Map(hiddenSpans(newFileText).map(({ start, end }) => [start, end]));
  let shift = 0;
  for (const { start, insert } of restored) {
    if (hiddenEnds.get(start + shift) !== start + shift + insert.length) throw brokenTable();
    shift += insert.length;
  }
  if (withoutHiddenRows(newFileText) !== withoutHiddenRows(written)) throw brokenTable();
}

export function assertNothingLifted(before: ParsedPage, newFileText: string): void {
  const after = parsePage(newFileText, '');
  if ((before.private && !after.private) || (before.quarantine !== null && after.quarantine === null)) {
    throw new AppError(
      'protected_text',
      'This change would lift the privacy or the quarantine of the page.',
      'Only the owner can do that. Write to another page.',
    );
  }
}

function brokenTable(): AppError {
  return new AppError(
    'protected_text',
    'This change would remove, move or leave unclosed a facts or takes table.',
    'Keep the "gbrain:facts" and "gbrain:takes" begin and end lines as they are. If one is missing, ask the owner to restore it.',
  );
}
