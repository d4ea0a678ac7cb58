/** Keeps one job, and another machine's spending, from using up the daily cap. */
export const spending = `
-- Above 0 while the job is set aside, until the cap has room for a call that reserves this much.
ALTER TABLE jobs ADD needs_tokens INTEGER NOT NULL DEFAULT 0;
CREATE INDEX jobs_too_large ON jobs (needs_tokens) WHERE needs_tokens > 0;

-- The call came from an export, so it was made under another store's cap.
ALTER TABLE model_calls ADD restored INTEGER NOT NULL DEFAULT 0;
`;
