import { useSyncExternalStore } from 'react';
import type { Notice } from '../../server/contract/events.ts';
import { describeFailure } from './failure.ts';
import type { Tone } from './tone.ts';

const MOST_TOASTS = 3;
const READING_MS = 8000;

export interface Toast {
  tone: Tone;
  title: string;
  body?: string;
  /** The server's notice that it shows. Its connection sets apart two toasts with one title. */
  notice?: Notice;
  action?: { label: string; run(): unknown };
}

let shown: Toast[] = [];
const listeners = new Set<() => void>();

function show(toasts: Toast[]): void {
  shown = toasts;
  for (const listener of listeners) listener();
}

export const toastKey = ({ title, notice }: Toast): string => title + (notice?.connectionId ?? '');

export const shownToasts = (): Toast[] => shown;

export function dismissToast(gone: Toast): void {
  show(shown.filter((other) => other !== gone));
}

/** Lets toasts that are no news to the owner leave by themselves. */
export function dismissSoon(isKnown: (toast: Toast) => boolean): void {
  setTimeout(() => show(shown.filter((each) => !isKnown(each))), READING_MS);
}

/** Good news leaves by itself; anything else waits to be read. */
export function toast(next: Toast): void {
  show([...shown.filter((other) => toastKey(other) !== toastKey(next)), next].slice(-MOST_TOASTS));
  if (next.tone === 'good') dismissSoon((each) => each === next);
}

export function toastFailure(error: unknown): void {
  const { message, remedy } = describeFailure(error);
  toast({ tone: 'bad', title: message, body: remedy });
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function useToasts(): Toast[] {
  return useSyncExternalStore(subscribe, shownToasts);
}
