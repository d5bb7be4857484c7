/** Encrypts with a key that the system keeps. */
export interface Keychain {
  isAvailable(): boolean;
  seal(text: string): string;
  unseal(sealed: string): string;
}

/** Undefined when there is no keychain, and the value must stay in memory. */
export function seal(keychain: Keychain | undefined, value: unknown): string | undefined {
  return keychain?.isAvailable() ? keychain.seal(JSON.stringify(value)) : undefined;
}

export function unseal<T>(keychain: Keychain | undefined, sealed: string | undefined): T | undefined {
  try {
    return sealed && keychain?.isAvailable() ? (JSON.parse(keychain.unseal(sealed)) as T) : undefined;
  } catch {
    // The keychain refused, or holds another key. What was sealed is asked for again.
    return undefined;
  }
}
