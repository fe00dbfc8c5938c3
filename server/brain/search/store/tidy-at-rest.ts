const REST_MS = 300;

/** Once changes have paused, repeats a short step until it has nothing to do. While busy, it rests between steps. */
export function tidyAtRest(step: () => boolean, isBusy: () => boolean): { postpone(): void; stop(): void } {
  let timer = setTimeout(run, REST_MS);

  function run(): void {
    try {
      if (step()) timer = setTimeout(run, isBusy() ? REST_MS : 0);
    } catch {
      // On a full disk, say. The index is whole without tidying, and the next change tries again.
    }
  }

  return {
    postpone() {
      clearTimeout(timer);
      timer = setTimeout(run, REST_MS);
    },
    stop: () => clearTimeout(timer),
  };
}
