import { safeStorage } from 'electron';
import { AppError } from '../server/contract/errors.ts';
import type { Sealer } from '../server/platform/secrets.ts';

/**
 * The desktop's keychain. It is first touched when there is a token to keep, as that may prompt. The synchronous
 * calls would hold up the whole server while the prompt is open.
 */
export const keychain: Sealer = {
  async seal(plain) {
    // On a desktop that it does not know, Chromium "encrypts" with a fixed key.
    if (process.platform === 'linux' && safeStorage.getSelectedStorageBackend() === 'basic_text') return null;
    // `isAsyncEncryptionAvailable` says yes even after the owner has said no, so only trying can tell.
    return safeStorage.encryptStringAsync(plain).catch((cause: unknown) => {
      throw new AppError(
        'keychain_refused',
        'The keychain is locked or refused Brainstem, so the token was not saved.',
        'Restart Brainstem, enter the token again, and allow it to use the keychain.',
        { cause },
      );
    });
  },
  unseal: async (sealed) => (await safeStorage.decryptStringAsync(sealed)).result,
};
