/** The title that a conversation has in its agent. */
export const titles = `
ALTER TABLE conversations ADD COLUMN agent_title TEXT;
ALTER TABLE conversations ADD COLUMN agent_title_chosen INTEGER NOT NULL DEFAULT 0;  -- the user named it so
ALTER TABLE conversations ADD COLUMN agent_title_at INTEGER NOT NULL DEFAULT 0;      -- it describes the work up to this time
-- Format 1 did not note which conversations had something left out, which a later title could describe.
ALTER TABLE conversations ADD COLUMN takes_titles INTEGER NOT NULL DEFAULT 1;
UPDATE conversations SET takes_titles = 0;
`;
