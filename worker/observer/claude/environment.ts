import { mkdirSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import type { Core } from '../../core/core.ts';
import type { Env } from '../../core/paths.ts';
import { outputLimitOf, type Prompt } from '../call/model.ts';

function anyOf(...names: string[]): RegExp {
  return new RegExp(`^(?:${names.join('|')})$`, 'i');
}

/** What any program needs to run, to find its own files and to get through a company's network. */
const SYSTEM = anyOf(
  'HOME|USER|LOGNAME|SHELL|LANG|LC_\\w+|TZ|TMPDIR|XDG_\\w+|ZDOTDIR|DBUS_SESSION_BUS_ADDRESS',
  'SystemRoot|SystemDrive|windir|ComSpec|PATHEXT|TEMP|TMP|USERNAME|USERPROFILE|HOMEDRIVE|HOMEPATH',
  '(?:LOCAL)?APPDATA|ProgramData|ProgramFiles.*',
  '(?:HTTPS?|ALL|NO)_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_(?:FILE|DIR)',
  'CLAUDE_CONFIG_DIR|CLAUDE_CODE_(?:GIT_BASH_PATH|PLUGIN_CACHE_DIR|CLIENT_(?:CERT|KEY|KEY_PASSPHRASE))',
);

const ENDPOINT = anyOf('ANTHROPIC_(?:BASE_URL|CUSTOM_HEADERS|DEFAULT_\\w+_MODEL)');

/** The ways of signing Claude Code in through the environment, other than an API key. */
const SIGN_IN = anyOf(
  'CLAUDE_CODE_(?:OAUTH_TOKEN|USE_(?:BEDROCK|VERTEX|FOUNDRY|MANTLE|ANTHROPIC_\\w+|GATEWAY(?:_AUTH)?)|SKIP_\\w+_AUTH)',
  'ANTHROPIC_(?:BEDROCK|VERTEX|FOUNDRY|AWS|GOOGLE_CLOUD)_\\w+|ANTHROPIC_(?:PROFILE|CONFIG_DIR)',
  'ANTHROPIC_(?:(?:FEDERATION_RULE|ORGANIZATION|SERVICE_ACCOUNT|WORKSPACE)_ID|IDENTITY_TOKEN(?:_FILE)?|SCOPE)',
  '(?:AWS|AZURE|GOOGLE|GCLOUD|CLOUDSDK|VERTEX_REGION)_\\w+|CLOUD_ML_REGION',
);

function chosen(env: Env, names: RegExp): Env {
  return Object.fromEntries(Object.entries(env).filter(([name]) => names.test(name)));
}

export function pathOf(env: Env): string[] {
  return (env.PATH ?? env.Path ?? '').split(delimiter).filter(isAbsolute);
}

/** Only listed variables are passed on: no credential, no ELECTRON_RUN_AS_NODE, nothing of a surrounding Claude Code. */
export function commandEnv({ env }: Core, program: string): Env {
  return {
    ...chosen(env, SYSTEM),
    // A `claude` that is a script needs the `node` beside it, which a desktop icon's PATH lacks.
    PATH: [...pathOf(env), dirname(program)].join(delimiter),
    DISABLE_AUTOUPDATER: '1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  };
}

/** Without a key, Claude Code signs in as it is set up to. */
export function observerEnv(core: Core, program: string, key: string | undefined): Env {
  const { env } = core;
  // A token that comes with a gateway's address is that gateway's sign-in. Without one it is a stray key.
  const gateway = env.ANTHROPIC_BASE_URL ? chosen(env, anyOf('ANTHROPIC_AUTH_TOKEN')) : {};
  return {
    ...commandEnv(core, program),
    ...chosen(env, ENDPOINT),
    ...(key ? { ANTHROPIC_API_KEY: key } : { ...chosen(env, SIGN_IN), ...gateway }),
  };
}

/** What keeps a call within its reservation. It goes in as settings, which come before the `env` of the user's own. */
export function limitsEnv(prompt: Prompt): Record<string, string> {
  return {
    CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
    CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(outputLimitOf(prompt)),
    CLAUDE_CODE_EFFORT_LEVEL: 'low',
    MAX_THINKING_TOKENS: '0',
    // It could set any field of the request, the model and the limit among them.
    CLAUDE_CODE_EXTRA_BODY: '{}',
    // The queue does the retrying, where it can be seen and stopped.
    CLAUDE_CODE_MAX_RETRIES: '0',
    CLAUDE_CODE_RETRY_WATCHDOG: '0',
    CLAUDE_CODE_DISABLE_NONSTREAMING_FALLBACK: '1',
    CLAUDE_CODE_DISABLE_REFUSAL_FALLBACK: '1',
    CLAUDE_CODE_NO_MODEL_FALLBACK: '1',
    // Writing to the cache costs extra, and no two calls share enough to read from it.
    DISABLE_PROMPT_CACHING: '1',
  };
}

/** Where children run: outside every project, so that no project's settings or files are in reach. */
export function emptyFolder({ paths }: Core): string {
  const folder = join(paths.data, 'observer');
  mkdirSync(folder, { recursive: true });
  return folder;
}
