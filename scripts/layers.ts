/** One folder, without its subfolders. `NAME/*` stands for each subfolder of NAME that has no entry; those may not import each other. */
export interface Layer {
  folder: string;
  /** The tables that it writes. No other folder may, though any may read them. */
  writes?: string[];
  /** If given, it imports from these folders only, and not from all that come before it. */
  sees?: string[];
}

/** Every folder of source, in order. A folder imports only from itself and from those before it. */
export const LAYERS: Layer[] = [
  // Ground: no product logic.
  { folder: 'worker/contract' },
  { folder: 'worker/text/secrets' },
  { folder: 'worker/text' },
  { folder: 'worker/db/migrations/*' },
  { folder: 'worker/db/migrations' },
  { folder: 'worker/db', writes: ['numbers'] },
  { folder: 'worker/core' },
  {
    folder: 'worker/search-engine',
    sees: [],
    writes: ['search_documents', 'search_terms', 'search_unembedded', 'search_vectors', 'search_signs', 'search_model'],
  },

  // Stores.
  { folder: 'worker/projects', writes: ['projects', 'project_folders', 'branches'] },
  { folder: 'worker/tool-calls' },
  { folder: 'worker/conversations', writes: ['conversations', 'turns', 'pending_messages', 'payloads'] },
  {
    folder: 'worker/privacy',
    writes: ['capture_pauses', 'chosen_agents', 'erasures', 'forgotten_conversations', 'forgotten_keys'],
  },
  { folder: 'worker/jobs', writes: ['jobs'] },
  {
    folder: 'worker/memory',
    writes: ['memories', 'memory_sources', 'memory_files', 'memory_concepts', 'memory_aliases', 'memory_deletions'],
  },
  { folder: 'worker/usage', writes: ['model_calls', 'model_usage'] },
  {
    folder: 'worker/receipts',
    writes: ['receipts', 'receipt_items', 'opened_memories', 'recalled', 'recalled_off_record'],
  },

  // Work: one way from event to memory to injection.
  { folder: 'worker/filing' },
  { folder: 'worker/ingest' },
  { folder: 'worker/search', writes: ['search_backlog'] },
  { folder: 'worker/observer/call' },
  { folder: 'worker/observer/task' },
  { folder: 'worker/observer/*' },
  { folder: 'worker/observer' },
  { folder: 'worker/pipeline' },
  { folder: 'worker/runner' },
  { folder: 'worker/stories' },
  { folder: 'worker/recall', writes: ['recent_edits', 'private_turns', 'announced_calls'] },
  { folder: 'worker/recap' },
  { folder: 'worker/why' },
  { folder: 'worker/erase' },

  // Edges: translation from and to the outside.
  { folder: 'worker/agents/kit', writes: ['agent_profiles'] },
  { folder: 'worker/agents/*' },
  { folder: 'worker/agents' },
  { folder: 'worker/history', writes: ['watched_roots', 'history_cursors'] },
  { folder: 'worker/export' },
  { folder: 'worker/import/kit' },
  { folder: 'worker/import/restore', writes: ['import_conflicts'] },
  { folder: 'worker/import/*' },
  { folder: 'worker/import', writes: ['imports', 'import_files', 'import_refusals'] },
  { folder: 'worker/views' },

  // Doors: composition and routing.
  { folder: 'worker/terminal' },
  { folder: 'worker/mcp' },
  { folder: 'worker/http' },
  { folder: 'worker/doctor' },
  { folder: 'worker' },
  { folder: 'worker/cli' },

  { folder: 'electron' },
  { folder: 'scripts' },
  { folder: 'e2e/support' },
  { folder: 'e2e/recorded' },
  { folder: 'e2e/*' },

  // The window. Of the folders above, it sees only the contract.
  { folder: 'renderer/styles' },
  { folder: 'renderer/bridge' },
  { folder: 'renderer/ui' },
  { folder: 'renderer/state' },
  { folder: 'renderer/memory-links' },
  { folder: 'renderer/forget' },
  { folder: 'renderer/transfer' },
  { folder: 'renderer/settings' },
  { folder: 'renderer/welcome' },
  { folder: 'renderer/activity' },
  { folder: 'renderer/*' },
  { folder: 'renderer/shell' },
  { folder: 'renderer' },
];
