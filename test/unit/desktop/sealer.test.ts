import { expect, test, vi } from 'vitest';
import { keychain } from '../../../main/sealer.ts';
import { pretendPlatform } from '../../support/other-systems.ts';

// As electron_api_safe_storage.cc answers once the owner has pressed Deny.
vi.mock('electron', () => ({
  safeStorage: {
    isAsyncEncryptionAvailable: async () => true,
    encryptStringAsync: () => Promise.reject(new Error('Error while encrypting the text')),
  },
}));

test('a keychain that refuses is named, and the token is not saved in the clear', async () => {
  pretendPlatform('darwin');
  await expect(keychain.seal('token')).rejects.toMatchObject({ code: 'keychain_refused' });
});
