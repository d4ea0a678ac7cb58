import { safeStorage } from 'electron';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { KEY_PROVIDERS, type HostInfo, type KeyProvider } from '../worker/contract/host.ts';
import { Refusal } from '../worker/contract/rpc.ts';
import type { Keys } from '../worker/core/core.ts';
import { readTextIfAny, writeWhole } from '../worker/core/files.ts';
import type { Log } from '../worker/core/log.ts';
import { apiKey, KEY_VARIABLES } from '../worker/observer/call/api-key.ts';

/**
 * The API keys saved in the app, each encrypted with a secret that the OS keychain holds. It uses safeStorage's
 * synchronous calls: Electron 41 has no others, and they fail without a keychain instead of using a built-in password.
 */
export class SavedKeys {
  readonly keys: Keys = {};
  /** Saved, but the keychain was locked or has changed. */
  readonly unreadable: KeyProvider[] = [];
  /** The OpenAI-compatible endpoint in the settings, which decides whether the environment's key is used. */
  baseUrl: string | undefined;
  readonly #folder: string;

  constructor(folder: string, log: Log) {
    this.#folder = folder;
    for (const provider of KEY_PROVIDERS) {
      try {
        // With no key saved, the keychain is not touched, so it asks the user nothing.
        const sealed = readTextIfAny(this.#path(provider));
        if (sealed) this.keys[provider] = safeStorage.decryptString(Buffer.from(sealed, 'base64'));
      } catch (error) {
        log.bug(error);
        this.unreadable.push(provider);
      }
    }
  }

  sources(): HostInfo['keys'] {
    const sources = { keys: this.keys, env: process.env, settings: { observer: { baseUrl: this.baseUrl } } };
    const source = (provider: KeyProvider): HostInfo['keys'][KeyProvider] =>
      this.keys[provider] ? 'saved' : apiKey(sources, provider) ? 'environment' : null;
    return { anthropic: source('anthropic'), openai: source('openai') };
  }

  /** An empty key removes the saved one. */
  save(provider: KeyProvider, pasted: string): void {
    const key = pasted.trim();
    if (!key) {
      rmSync(this.#path(provider), { force: true });
      delete this.keys[provider];
      return;
    }
    if (!/^[!-~]+$/.test(key)) throw new Refusal('A key has no spaces, line breaks or accents. Copy it again.');
    if (!hasKeychain()) {
      throw new Refusal(
        'The key was not saved, because no keychain is available to encrypt it. Unlock or install one (on Linux, ' +
          `GNOME Keyring or KWallet) and reopen Cairn, or start Cairn with ${KEY_VARIABLES[provider]} set.`,
      );
    }
    writeWhole(this.#path(provider), safeStorage.encryptString(key).toString('base64'));
    this.keys[provider] = key;
  }

  #path(provider: KeyProvider): string {
    return join(this.#folder, `${provider}.key`);
  }
}

/** Chromium's `basic_text` store encrypts with a password that is in its source code. */
function hasKeychain(): boolean {
  if (process.platform === 'linux' && safeStorage.getSelectedStorageBackend() === 'basic_text') return false;
  return safeStorage.isEncryptionAvailable();
}
