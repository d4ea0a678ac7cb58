import type { Db } from '../db/db.ts';
import { WORDS_LEFT_OUT } from './agent-words.ts';
import type { NewMessage } from './messages.ts';

/** One or both halves of a call, as they would be stored. A hook gives both, and a transcript line one. */
export interface Arriving {
  toolUseId: string;
  byHook: boolean;
  use?: Pick<NewMessage, 'tool' | 'label' | 'body'>;
  result?: Pick<NewMessage, 'body'>;
}

interface StoredCall {
  key: string;
  turnId: number;
  tool: string | null;
  label: string | null;
  /** Whether each half has come from the transcript, and whether the call has come by hook. */
  useRead: number;
  resultRead: number;
  byHook: number;
}

/** How many of the latest calls with one id are looked through. The two routes are seldom more than a few apart. */
const LOOKED_AT = 200;

/** Whether an id is a mere count, such as `call_0` or `functions.Bash:1`. Some gateways start it again in every reply. */
export function mayRepeat(toolUseId: string): boolean {
  return /^(?:\w+__)?(?:(?:call|tool|toolu|tool_call|tooluse)[_-]?|functions\.[\w-]+:)?\d{1,4}$|^call$/i.test(
    toolUseId,
  );
}

/** The key of a call whose id may repeat: that of the stored call that it is or completes, or else a new one. */
export function keyOfRepeatedId(
  db: Db,
  { sessionId, id: turnId }: { sessionId: string; id: number },
  call: Arriving,
): string {
  const { toolUseId: id, use, result } = call;
  const stored = db
    .sql<StoredCall>(
      `SELECT tool_use_id AS key, turn_id AS turnId, max(tool) AS tool, max(label) AS label, max(by_hook) AS byHook,
         max(kind = 'tool_use' AND line_id IS NOT NULL) AS useRead, max(kind = 'tool_result' AND line_id IS NOT NULL) AS resultRead
       FROM pending_messages WHERE session_id = ? AND tool_use_id BETWEEN ? AND ?
       GROUP BY tool_use_id ORDER BY tool_use_id DESC LIMIT ?`,
    )
    .all(sessionId, id, `${id}#~`, LOOKED_AT)
    .reverse();
  const inTurn = stored.filter((one) => one.turnId === turnId);
  const alike = inTurn.filter(
    ({ tool, label }) => tool === null || (tool === use?.tool && (label === use.label || label === WORDS_LEFT_OUT)),
  );
  const isReplay = ({ key }: StoredCall): boolean => bodiesOf(db, sessionId, key) === `${result?.body}${use?.body}`;

  let found: StoredCall | undefined;
  if (call.byHook && use && result) found = alike.find(({ byHook }) => !byHook) ?? alike.findLast(isReplay);
  else if (use) found = alike.find(({ useRead }) => !useRead);
  else
    found =
      [...inTurn, ...stored].find(({ useRead, resultRead }) => useRead && !resultRead) ??
      inTurn.find(({ resultRead }) => !resultRead);

  const last = stored.at(-1)?.key;
  return found?.key ?? (last ? `${id}#${String(Number(last.slice(id.length + 1)) + 1).padStart(7, '0')}` : id);
}

function bodiesOf(db: Db, sessionId: string, key: string): string {
  return db
    .values<string>(
      'SELECT body FROM pending_messages JOIN payloads ON message_id = id WHERE session_id = ? AND tool_use_id = ? ORDER BY kind',
      sessionId,
      key,
    )
    .join('');
}
