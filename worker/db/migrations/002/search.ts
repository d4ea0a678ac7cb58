/**
 * A superseded memory is indexed too, so that its words lead to its replacement. Segments are merged by
 * search-engine/segments.ts.
 */
export const replacements = `
CREATE TRIGGER memories_relinked AFTER UPDATE OF superseded_by ON memories
  BEGIN INSERT INTO search_backlog (key) VALUES (new.id) ON CONFLICT DO NOTHING; END;
INSERT INTO search_terms (search_terms, rank) VALUES ('automerge', 0);
`;
