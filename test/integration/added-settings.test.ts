import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { DEFAULT_SETTINGS } from '../../server/contract/settings.ts';
import { startApp } from '../support/brain.ts';

test('a state.json from before a setting existed opens, and the setting has its default', async () => {
  const app = await startApp();
  await app.restart(async () => {
    const file = join(app.home, 'state.json');
    const state = JSON.parse(await readFile(file, 'utf8'));
    await writeFile(file, JSON.stringify({ ...state, settings: { guide: 'Mine', addresses: {} } }));
  });
  await app.owner.call('settings.update', { keepAwake: true });
  expect(await app.owner.call('settings.get')).toEqual({
    ...DEFAULT_SETTINGS,
    guide: 'Mine',
    keepAwake: true,
  });
});
