/** Remembers the profiles that agents were connected in, and finds each agent's latest conversation. */
export const profiles = `
-- True of this machine only, so no export holds it.
CREATE TABLE agent_profiles (
  agent TEXT NOT NULL,
  variables TEXT NOT NULL,  -- JSON: the environment variables that move the agent's folders
  PRIMARY KEY (agent, variables)
) STRICT, WITHOUT ROWID;
CREATE INDEX conversations_by_agent ON conversations (agent, last_at);
`;
