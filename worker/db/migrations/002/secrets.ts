export const secrets = `
-- Format 1 knew fewer shapes of secret, so its rows are redacted again. See privacy/redaction-owed.ts.
INSERT INTO numbers (name, value) SELECT 'redaction owed', 2 WHERE EXISTS (SELECT 1 FROM projects);
`;
