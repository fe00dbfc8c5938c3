export interface Held {
  keys: Set<string>;
  /** Whether another held one of the keys first. */
  waited: boolean;
  release(): void;
}

export type TakeLocks = (keys: string[]) => Promise<Held>;

/** First come, first served for each key. A taker joins all its queues at once, so no two can wait for each other. */
export function createLocks(): TakeLocks {
  const lastHolders = new Map<string, Promise<void>>();

  return async (keys) => {
    let open!: () => void;
    const released = new Promise<void>((resolve) => (open = resolve));
    const earlier = new Set(keys.flatMap((key) => lastHolders.get(key) ?? []));
    for (const key of keys) lastHolders.set(key, released);
    await Promise.all(earlier);
    return {
      keys: new Set(keys),
      waited: earlier.size > 0,
      release() {
        for (const key of keys) if (lastHolders.get(key) === released) lastHolders.delete(key);
        open();
      },
    };
  };
}
