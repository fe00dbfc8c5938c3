import { asks, type Grant, type Profile, profileOf } from '../../../server/contract/grant.ts';

/** The profiles as the screens offer them. `coding-agent` is "Read and edit" with write folders chosen. */
export type Level = Exclude<Profile, 'coding-agent'>;

export const LEVELS: { value: Level; label: string; detail: string }[] = [
  { value: 'memory-reader', label: 'Read only', detail: 'Changes nothing.' },
  {
    value: 'inbox-writer',
    label: 'Read and add to the inbox',
    detail: 'Edits nothing by itself.',
  },
  { value: 'memory-writer', label: 'Read and edit', detail: 'You can undo it all.' },
  { value: 'operator', label: 'Admin', detail: 'Also sees quarantined pages.' },
];

export function levelOf(grant: Grant): Level | null {
  const profile = profileOf(grant);
  return profile === 'coding-agent' ? 'memory-writer' : profile;
}

/** The levels as they apply to one grant, which may have leave to make some edits without asking. */
export function levelsFor(grant: Grant): typeof LEVELS {
  const hasExceptions = grant.inboxOnly && asks(grant) && (grant.ticksTasks || grant.editFolders.length > 0);
  return LEVELS.map((level) =>
    hasExceptions && level.value === 'inbox-writer'
      ? { ...level, detail: 'Edits only what you allowed.' }
      : level,
  );
}

export function levelName(grant: Grant): string {
  return LEVELS.find(({ value }) => value === levelOf(grant))?.label ?? 'No access';
}
