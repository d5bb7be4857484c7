import { safeStorage } from 'electron';
import type { Keychain } from '../engine/servers/vault.ts';

export const keychain: Keychain = {
  // Linux's `basic_text` encrypts with a key that everyone knows.
  isAvailable: () =>
    (process.platform !== 'linux' || safeStorage.getSelectedStorageBackend() !== 'basic_text') &&
    safeStorage.isEncryptionAvailable(),
  seal: (text) => safeStorage.encryptString(text).toString('base64'),
  unseal: (sealed) => safeStorage.decryptString(Buffer.from(sealed, 'base64')),
};
