import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, test } from './support/with-tunnels.ts';

test.skip(process.platform !== 'linux', 'Elsewhere this would use the real keychain.');

// Chromium's fixed-key cipher stands in for a keyring, under its own name or a real one's.
for (const [backend, savedAs] of [
  ['gnome_libsecret', 'sealed'],
  ['basic_text', 'plain'],
])
  test(`with the ${backend} backend a token is saved as ${savedAs}, and works`, async ({
    launchApp,
    tunnels,
  }) => {
    const app = await launchApp({ args: ['--hidden', '--password-store=basic'] });
    const owner = await app.owner();
    await tunnels.pointProbe(owner);
    await app.electron.evaluate(({ safeStorage }, name) => {
      safeStorage.setUsePlainTextEncryption(true);
      safeStorage.getSelectedStorageBackend = () => name;
      // The Electron that `.ci/electron-dist` supplies is older than these calls.
      if ('encryptStringAsync' in safeStorage) return;
      safeStorage.encryptStringAsync = async (plain) => safeStorage.encryptString(plain);
      safeStorage.decryptStringAsync = async (sealed) => ({ result: safeStorage.decryptString(sealed) });
    }, backend);

    await owner.call('exposure.start', { mode: 'ngrok', token: tunnels.ngrok.token });
    await owner.call('exposure.stop');
    await app.tray.click('Expose my brain');
    await expect.poll(app.tray.menu).toContain('Online');
    expect(await readFile(join(app.home, 'ngrok.secret'), 'utf8')).toMatch(new RegExp(`^${savedAs}:`));
  });
