// Conditions on a row of `memories`, for the queries that ask what came after a turn.

export const CHANGED_FILES = 'EXISTS (SELECT 1 FROM memory_files WHERE memory_id = memories.id)';

/** It has a file that the memory `@id` has too. */
export const SHARES_A_FILE = `EXISTS (
  SELECT 1 FROM memory_files theirs CROSS JOIN memory_files ours ON ours.memory_id = @id AND ours.path = theirs.path
  WHERE theirs.memory_id = memories.id)`;
