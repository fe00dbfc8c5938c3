export const KB = 1024;
export const MB = 1024 * KB;

export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** How long before a connection's end the owner is warned of it. */
export const WARN_BEFORE_END_MS = 7 * DAY_MS;

/** The limits that docs/limits.md states. Each refusal names the one it met. */
export const LIMITS = {
  oauthBodyBytes: 64 * KB,
  mcpBodyBytes: 8 * MB,
  pageIndexedBytes: 10 * MB,
  unpackedBytes: 8 * MB,
  pageWrittenBytes: 5 * MB,
  filesInChange: 10_000,
  changeBytes: 100 * MB,
  answerBytes: 40_000,
  queryChars: 2000,
  callsInFlight: 64,
  /** Of one connection. Its others wait, so that it cannot crowd other clients out of the index worker. */
  queriesAtOnce: 4,
  pendingPerAddress: 5,
  pendingInAll: 2000,
} as const;
