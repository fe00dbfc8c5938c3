const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Resolves at the first signal to stop. A second one ends the process at once. */
export function untilStopped(): Promise<void> {
  return new Promise((resolve) => {
    function stop(): void {
      // A file that is being saved has its own listener, which ends the process if it finds itself alone.
      setImmediate(() => SIGNALS.forEach((signal) => process.off(signal, stop)));
      resolve();
    }
    for (const signal of SIGNALS) process.on(signal, stop);
  });
}
