// A citation opens in a tab of its own, which starts without the dashboard's token.

const PLACE_KEY = 'cited-place';
const PLACE_MS = 15 * 60_000;
const ANSWER_MS = 500;
const CHANNEL = 'owner-token';

export const isAtCitation = (): boolean => location.hash.startsWith('#/page/');

/** Gives the token to this dashboard's other tabs when they ask. No other site can join the channel. */
export function shareToken(token: string): void {
  const tabs = new BroadcastChannel(CHANNEL);
  tabs.addEventListener('message', ({ data }) => data === null && tabs.postMessage(token));
}

/** Null when no other tab is signed in. */
export function tokenOfOtherTab(): Promise<string | null> {
  const tabs = new BroadcastChannel(CHANNEL);
  return new Promise<string | null>((resolve) => {
    tabs.addEventListener('message', ({ data }) => data !== null && resolve(data));
    tabs.postMessage(null);
    setTimeout(() => resolve(null), ANSWER_MS);
  }).finally(() => tabs.close());
}

/** The login link may be opened in yet another tab. */
export function keepPlace(): void {
  localStorage.setItem(PLACE_KEY, JSON.stringify({ place: location.hash, until: Date.now() + PLACE_MS }));
}

export function returnToPlace(): void {
  const kept = JSON.parse(localStorage.getItem(PLACE_KEY) ?? 'null');
  localStorage.removeItem(PLACE_KEY);
  if (kept && Date.now() < kept.until) location.replace(kept.place);
}
