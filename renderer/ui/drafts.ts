import { useLayoutEffect, useMemo, useSyncExternalStore } from 'react';
import { desktop } from '../desktop.ts';

const STORAGE_KEY = 'drafts';

export interface DraftName {
  key: string;
  /** What the owner would call it, such as "Your guide". */
  title: string;
  /** Set for a form with a password or token. */
  isSecret?: boolean | undefined;
}

export interface Draft extends DraftName {
  /** The link to the screen where it was typed. */
  place: string;
  value: unknown;
}

const listeners = new Set<() => void>();
let keysOnScreen: string[] = [];

/**
 * The app's window keeps `localStorage` in memory until Brainstem quits. A browser keeps it for good, so there a
 * secret goes beside the owner's token, and ends with the tab.
 */
const storageOf = ({ isSecret }: DraftName): Storage =>
  isSecret && !desktop ? sessionStorage : localStorage;

const textIn = (storage: Storage): string => storage.getItem(STORAGE_KEY) ?? '[]';
const parseDrafts = (text: string): Draft[] => JSON.parse(text) as Draft[];
const notify = (): void => listeners.forEach((listener) => listener());

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function useDraftsIn(storage: Storage): Draft[] {
  const text = useSyncExternalStore(subscribe, () => textIn(storage));
  return useMemo(() => parseDrafts(text), [text]);
}

export function storedDraft(name: DraftName): unknown {
  return parseDrafts(textIn(storageOf(name))).find(({ key }) => key === name.key)?.value;
}

/** An undefined value discards the draft. */
export function storeDraft(name: DraftName, value: unknown): void {
  const storage = storageOf(name);
  const drafts = parseDrafts(textIn(storage)).filter(({ key }) => key !== name.key);
  if (value !== undefined) drafts.push({ ...name, place: location.hash, value });
  storage.setItem(STORAGE_KEY, JSON.stringify(drafts));
  notify();
}

/** State that outlives its screen and a reload, until it is set to undefined. It must be JSON. */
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
  const value = useDraftsIn(storageOf(name)).find((draft) => draft.key === key)?.value as Value | undefined;
  return [value, (next) => storeDraft(name, next)];
}

/** The drafts whose forms are not on screen. */
export function useLeftDrafts(): Draft[] {
  const shown = useSyncExternalStore(subscribe, () => keysOnScreen);
  const drafts = [...useDraftsIn(localStorage), ...useDraftsIn(sessionStorage)];
  return drafts.filter(({ key }) => !shown.includes(key));
}
