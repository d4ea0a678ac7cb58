/** Lets the answer of an MCP tool have a receipt, and keeps the titles that a receipt's memories had. */
export const receipts = `
PRAGMA legacy_alter_table = ON;
CREATE TABLE new_receipts (
  id INTEGER PRIMARY KEY AUTOINCREMENT,
  session_id TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
  moment TEXT NOT NULL,
  at INTEGER NOT NULL,
  text TEXT NOT NULL,
  titles TEXT NOT NULL DEFAULT '[]'  -- for each item, by its position
) STRICT;
INSERT INTO new_receipts (id, session_id, moment, at, text) SELECT * FROM receipts;
DROP TABLE receipts;
ALTER TABLE new_receipts RENAME TO receipts;
CREATE INDEX receipts_by_conversation ON receipts (session_id);
PRAGMA legacy_alter_table = OFF;

DROP TRIGGER receipts_erased;
CREATE TRIGGER receipts_erased AFTER DELETE ON receipt_items BEGIN
  UPDATE receipts SET text = '[This quoted something that has since been erased, so its text is gone too.]',
    titles = json_replace(titles, '$[' || old.position || ']', NULL)
  WHERE id = old.receipt_id;
END;
`;
