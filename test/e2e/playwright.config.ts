import { defineConfig } from '@playwright/test';

const inCi = process.env.CI === 'true';

export default defineConfig({
  outputDir: '../../test-results',
  forbidOnly: inCi,
  // Five installs from the registry take minutes.
  testIgnore: inCi ? [] : ['install.spec.ts'],
  // Each test runs a server with its workers, and a browser or two.
  workers: 2,
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: { actionTimeout: 30_000 },
  reporter: 'list',
});
