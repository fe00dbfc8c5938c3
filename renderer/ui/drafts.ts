import { useLayoutEffect, useMemo, useSyncExternalStore } from 'react';

// The app's window keeps this storage in memory until Brainstem quits, so a draft also outlives a closed window.
const STORAGE_KEY = 'drafts';

export interface DraftName {
  key: string;
  /** What the owner would call it, such as "Your guide". */
  title: string;
}

export interface Draft extends DraftName {
  /** The link to the screen where it was typed. */
  place: string;
  value: unknown;
}

const listeners = new Set<() => void>();
let keysOnScreen: string[] = [];

const storedText = (): string => localStorage.getItem(STORAGE_KEY) ?? '[]';
const parseDrafts = (text: string): Draft[] => JSON.parse(text) as Draft[];
const notify = (): void => listeners.forEach((listener) => listener());

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function useDrafts(): Draft[] {
  const text = useSyncExternalStore(subscribe, storedText);
  return useMemo(() => parseDrafts(text), [text]);
}

export function storedDraft({ key }: DraftName): unknown {
  return parseDrafts(storedText()).find((draft) => draft.key === key)?.value;
}

/** An undefined value discards the draft. */
export function storeDraft({ key, title }: DraftName, value: unknown): void {
  const drafts = parseDrafts(storedText()).filter((draft) => draft.key !== key);
  if (value !== undefined) drafts.push({ key, title, place: location.hash, value });
  localStorage.setItem(STORAGE_KEY, JSON.stringify(drafts));
  notify();
}

/** State that outlives its screen and a reload, until it is set to undefined. It must be JSON, and hold no secret. */
export function useDraft<Value>(name: DraftName): [Value | undefined, (value: Value | undefined) => void] {
  const { key } = name;
  useLayoutEffect(() => {
    keysOnScreen = [...keysOnScreen, key];
    notify();
    return () => {
      keysOnScreen = keysOnScreen.filter((other) => other !== key);
      notify();
    };
  }, [key]);
  const value = useDrafts().find((draft) => draft.key === key)?.value as Value | undefined;
  return [value, (next) => storeDraft(name, next)];
}

/** The drafts whose forms are not on screen. */
export function useLeftDrafts(): Draft[] {
  const shown = useSyncExternalStore(subscribe, () => keysOnScreen);
  return useDrafts().filter(({ key }) => !shown.includes(key));
}
