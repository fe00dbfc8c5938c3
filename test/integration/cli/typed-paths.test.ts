import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startApp } from '../../support/brain.ts';
import { adminWords, runCli } from '../../support/cli.ts';
import { scratchFolder } from '../../support/disk.ts';

test('a flag takes its path in quotes and with ~', async () => {
  const { home } = await startApp();
  const user = scratchFolder();
  const words = adminWords(
    'register Script --grant-types client_credentials --token-endpoint-auth-method client_secret_post',
  );
  await runCli(home, [...words, '--secret-file', '"~/my secret"'], {
    env: { HOME: user, USERPROFILE: user },
  });
  expect(existsSync(join(user, 'my secret'))).toBe(true);
});
