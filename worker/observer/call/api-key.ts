import type { KeyProvider } from '../../contract/host.ts';
import type { Keys } from '../../core/core.ts';
import type { Env } from '../../core/paths.ts';

export const KEY_VARIABLES: Record<KeyProvider, string> = { anthropic: 'ANTHROPIC_API_KEY', openai: 'OPENAI_API_KEY' };

const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;

interface KeySources {
  keys: Keys;
  env: Env;
  settings: { observer: { baseUrl?: string } };
}

/** The key saved in the app, else the environment's. */
export function apiKey({ keys, env, settings }: KeySources, provider: KeyProvider): string | undefined {
  const inherits = provider === 'anthropic' || isMeantFor(settings.observer.baseUrl, env);
  return (keys[provider] || (inherits ? env[KEY_VARIABLES[provider]] : undefined))?.trim() || undefined;
}

/** OPENAI_API_KEY was set for other programs too, so another company's endpoint must not be handed it. */
function isMeantFor(baseUrl: string | undefined, env: Env): boolean {
  const url = URL.parse(baseUrl ?? '');
  if (!url) return false;
  const origins = ['https://api.openai.com', URL.parse(env.OPENAI_BASE_URL ?? '')?.origin];
  return origins.includes(url.origin) || LOOPBACK.test(url.hostname);
}
