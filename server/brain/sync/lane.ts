/** Runs some work once for any number of requests that came before it began, and never twice at once. */
export interface Lane {
  request: () => void;
  isBusy(): boolean;
  /** Resolves when the requests made so far have been met. Later ones do not hold it up. */
  caughtUp(): Promise<void>;
}

export function createLane(work: () => Promise<void>): Lane {
  let last = Promise.resolve();
  let [waiting, running] = [false, false];

  async function run(): Promise<void> {
    [waiting, running] = [false, true];
    await work().finally(() => (running = false));
  }

  return {
    request() {
      if (waiting) return;
      waiting = true;
      last = last.then(run);
    },
    isBusy: () => waiting || running,
    caughtUp: () => last,
  };
}
