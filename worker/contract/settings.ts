import * as z from 'zod';

/** One of a few words, in any letter case. */
function word<const Words extends readonly [string, ...string[]]>(words: Words): z.ZodType<Words[number]> {
  return z.string().trim().toLowerCase().pipe(z.enum(words));
}

export const OBSERVER_KINDS = ['local', 'claude', 'openai'] as const;
export type ObserverKind = (typeof OBSERVER_KINDS)[number];

const text = z.string().trim().min(1).max(4096);

export const observerSchema = z.strictObject({
  kind: word(OBSERVER_KINDS).default('local'),
  executable: text.optional(),
  model: text.optional(),
  auth: word(['api-key', 'claude-code']).default('api-key'),
  baseUrl: z.url({ protocol: /^https?$/ }).optional(),
});

/** settings.json. Every key is optional; an unknown key is refused, since a typo could switch off an exclusion. */
export const settingsSchema = z.strictObject({
  port: z.int().min(0).max(65_535).default(37_877),
  observer: observerSchema.prefault({}),
  budget: z.strictObject({ dailyTokens: z.int().min(0).default(2_000_000) }).prefault({}),
  /** Folders (with everything below them), globs or project names. */
  excludedProjects: z.array(text).max(1000).default([]),
  redactSecrets: z.boolean().default(true),
  watchTranscripts: z.boolean().default(true),
  recall: z
    .strictObject({
      atStart: z.boolean().default(true),
      onPrompt: z.boolean().default(true),
      onFile: z.boolean().default(true),
      onError: z.boolean().default(true),
      afterCompaction: z.boolean().default(true),
      /** The budget at the start of a conversation and after compaction. */
      startTokens: z.int().min(100).max(2500).default(1500),
      /** The budget of each of the other injections. */
      momentTokens: z.int().min(100).max(2500).default(500),
    })
    .prefault({}),
  /** Days after which the raw output of summarized tool calls is erased. 0 keeps it for ever. */
  retention: z.strictObject({ rawDays: z.int().min(0).max(36_500).default(90) }).prefault({}),
  /** Semantic search is on when `semantic` is true, or when it is unset and `modelDir` is given. */
  search: z.strictObject({ semantic: z.boolean().optional(), modelDir: text.optional() }).prefault({}),
  app: z
    .strictObject({
      theme: word(['system', 'light', 'dark']).default('system'),
      startAtLogin: z.boolean().default(false),
      onboarded: z.boolean().default(false),
    })
    .prefault({}),
  logLevel: word(['debug', 'info', 'warn', 'error']).default('info'),
});

export type Settings = z.output<typeof settingsSchema>;

/** A change to some keys. `null` returns a key to its default. */
export type SettingsPatch = {
  [Key in keyof Settings]?: Settings[Key] extends string | number | boolean | unknown[]
    ? Settings[Key]
    : { [Inner in keyof Settings[Key]]?: Settings[Key][Inner] | null };
};

export const DEFAULT_CLAUDE_MODEL = 'haiku';

/** An entry of `excludedProjects`. */
export interface Exclusion {
  entry: string;
  kind: 'name' | 'path' | 'part of a path' | 'missing folder';
  /** Stored projects, and the folders in which work was kept out since Cairn started. */
  matches: string[];
}
