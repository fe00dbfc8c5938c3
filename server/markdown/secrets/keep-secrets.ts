// Puts secrets back where a client has left their markers. Which writes are refused is decided from the masked
// texts alone, so a refusal says nothing of a secret.
import { AppError } from '../../contract/errors.ts';
import { linesOf } from '../lines.ts';
import { findSecrets } from './find-secrets.ts';
import type { Masked } from './mask.ts';
import { MARKER, matchAt } from './secret.ts';
import { slotsIn } from './slots.ts';
import { clauseAt, mayRunOn, MOST_REACH_CHARS, wrappedClauseOf } from './values.ts';

interface Marker {
  /** All that has a say in whether its secret is masked. A marker can only take the place of one with the same. */
  setting: string;
  /** What tells it from others with the same setting, the surest first. */
  clues: string[];
}

/** The word that it is part of, and a number or a flag before that. */
const BEFORE = /(?<=((?:(?:\d|-u|--user) )?\S{0,300}))/y;
const LINES_ABOVE = 3;
const CLUE_CHARS = 300;
/** A table's cell that is struck out, as a forgotten fact is, keeps its secrets masked. */
const STRIKE_OF_CELL = /(?<=\| )~~|~~(?= \|)/g;

/** A model that tidies a page changes markup, numbering and letter case. */
const wordsIn = (line: string): string =>
  line
    .replace(/^\W*(?:\d+[.)] |\[.\])/, '')
    .toLowerCase()
    .match(/[\p{L}\p{N}]+/gu)
    ?.join(' ') ?? '';
const firstWordOf = (words: string): string => words.split(' ', 1)[0] ?? '';

function markersIn(written: string): Marker[] {
  const text = written.replaceAll(STRIKE_OF_CELL, '');
  const slots = new Map<number, string[]>();
  for (const slot of slotsIn(text)) {
    const { at, tie, closer, label } = slot;
    const clause = text.startsWith(MARKER, at) ? wrappedClauseOf(text, slot) : '';
    slots.set(at, [...(slots.get(at) ?? []), [tie, closer, label.kind, label.isVague, clause].join()]);
  }

  function settingAt(start: number): string {
    const labels: unknown[] = [];
    for (let at = start; at >= start - MOST_REACH_CHARS; at--) {
      const here = slots.get(at);
      if (here && mayRunOn(text.slice(at, start))) labels.push([text.slice(at, start), ...new Set(here)]);
    }
    return JSON.stringify([labels, matchAt(BEFORE, text, start)?.[1], clauseAt(text, start)]);
  }

  const markers: Marker[] = [];
  let heading = '';
  let above = Array.from({ length: LINES_ABOVE }, () => '');
  for (const { start, text: line } of linesOf(text)) {
    const clue = wordsIn(line.slice(0, CLUE_CHARS));
    for (const { index } of line.matchAll(new RegExp(MARKER, 'g')))
      markers.push({
        setting: settingAt(start + index),
        clues: [clue, firstWordOf(clue), heading, firstWordOf(heading), ...above],
      });
    if (/^#+ /.test(line)) heading = clue;
    if (clue !== '') above = [clue, ...above.slice(0, -1)];
  }
  return markers;
}

function byKey(markers: Iterable<Marker>, keyOf: (marker: Marker) => string): Map<string, Marker[]> {
  const groups = new Map<string, Marker[]>();
  for (const marker of markers) {
    const key = marker.setting + keyOf(marker);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(marker);
  }
  return groups;
}

/** Each new marker's old one. Two lines `password: …` whose sections change places keep their own passwords. */
function paired(old: Marker[], fresh: Marker[]): Map<Marker, Marker> {
  const pairs = new Map<Marker, Marker>();
  const [oldLeft, freshLeft] = [new Set(old), new Set(fresh)];

  function pairBy(keyOf: (marker: Marker) => string, most: number): void {
    const oldGroups = byKey(oldLeft, keyOf);
    for (const [key, group] of byKey(freshLeft, keyOf)) {
      const oldGroup = oldGroups.get(key) ?? [];
      if (oldGroup.length !== group.length || group.length > most) continue;
      group.forEach((marker, at) => pairs.set(marker, oldGroup[at] as Marker));
      for (const marker of group) freshLeft.delete(marker);
      for (const marker of oldGroup) oldLeft.delete(marker);
    }
  }

  pairBy(({ clues }) => clues.join('\n'), Infinity);
  for (const at of old[0]?.clues.keys() ?? []) pairBy(({ clues }) => clues[at] ?? '', 1);
  pairBy(() => '', Infinity);
  return pairs;
}

/** What each marker stands for. One that the file itself holds stands for itself. */
function valuesOf({ unmasked, splices }: Masked): string[] {
  const literal = (from: number, to?: number): string[] =>
    unmasked.slice(from, to).match(new RegExp(MARKER, 'g')) ?? [];
  return splices
    .flatMap(({ start, end }, at) => [
      ...literal(splices[at - 1]?.end ?? 0, start),
      unmasked.slice(start, end),
    ])
    .concat(literal(splices.at(-1)?.end ?? 0));
}

/** The secret for each marker of the new text, in order. */
export function secretsFor(before: Masked, newText: string): string[] {
  const [old, fresh] = [markersIn(before.text), markersIn(newText)];
  if (fresh.length > old.length) throw copied();
  if (fresh.length < old.length) throw dropped();
  const pairs = paired(old, fresh);
  if (pairs.size < old.length) throw exposed();
  const values = valuesOf(before);
  const valueOf = new Map(old.map((marker, at) => [marker, values[at]]));
  return fresh.map((marker) => valueOf.get(pairs.get(marker) as Marker) as string);
}

export function withSecrets(text: string, secrets: string[]): string {
  const [first = '', ...rest] = text.split(MARKER);
  // The others lie in a private row or in a plugin's data.
  if (rest.length !== secrets.length) throw copied();
  return first + rest.map((part, at) => `${secrets[at]}${part}`).join('');
}

/** The last guard, in case a rule for finding secrets looks further around one than `setting` does. */
export function assertStillMasked(unmasked: string, masked: string, secrets: string[]): void {
  if (unmasked !== withSecrets(masked, secrets)) throw exposed();
  const found = findSecrets(unmasked).reverse();
  const parts = masked.split(MARKER);
  let end = 0;
  for (const [at, secret] of secrets.entries()) {
    const start = end + (parts[at]?.length ?? 0);
    end = start + secret.length;
    while ((found.at(-1)?.end ?? Infinity) < end) found.pop();
    if (secret !== MARKER && (found.at(-1)?.start ?? Infinity) > start) throw exposed();
  }
}

/** For text that is about to be copied to another page. */
export function assertNoSecret(visibleText: string): void {
  if (visibleText.includes(MARKER)) throw copied();
}

function copied(): AppError {
  return new AppError(
    'protected_text',
    `${MARKER} stands for a secret, which cannot be copied. Nothing was written.`,
    'Leave out each marker that this page did not have, or ask the owner to copy the secret.',
  );
}

function dropped(): AppError {
  return new AppError(
    'protected_text',
    `This change would remove or replace a secret, shown as ${MARKER}. Nothing was written.`,
    'Keep every marker, or ask the owner to change the secret.',
  );
}

function exposed(): AppError {
  return new AppError(
    'protected_text',
    `This change could unmask a secret, shown as ${MARKER}. Nothing was written.`,
    "Keep each marker's label or table column, and the words next to it, as they are.",
  );
}
