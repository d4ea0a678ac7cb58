// A conversation that starts outside any repository, as in ~/code, has each turn filed under the one that it works in.
import { join } from 'node:path';
import { moveConversation, type StoredConversation } from '../conversations/conversations.ts';
import { fileTurn, latestTurn, leaveOtherTurns, type StoredTurn } from '../conversations/turns.ts';
import type { Core } from '../core/core.ts';
import { entriesIfAny } from '../core/files.ts';
import { moveJobs } from '../jobs/move.ts';
import { moveMemoriesAfterJobs } from '../memory/move.ts';
import { isKeptOut } from '../privacy/gate.ts';
import { checkoutAt, findCheckout } from '../projects/git.ts';
import { below, pathFrom } from '../projects/paths.ts';
import { ensureProject, findProject, locate } from '../projects/projects.ts';
import { field } from '../text/json.ts';
import { head } from '../text/text.ts';
import { filesOf, type ToolUse } from '../tool-calls/call.ts';

/** What shows where a turn works. A surer sign overrules a weaker one, and of two alike the first stands. */
const SIGN = { named: 1, visited: 2, editedOutside: 3, edited: 4 };

/** How much of a prompt or command is looked through. */
const LOOKED_AT = 2000;
const CHANGES_FOLDER =
  /(?:^|[\s;&(])(?:cd|pushd|Set-Location|git -C|--prefix|--cwd)\s+(?:"([^"]+)"|'([^']+)'|([^\s;&|)]+))/g;

/** Repositories in these are tools and other people's code. */
const NOT_THE_USERS = /^\.|(?:^|\/)(?:node_modules|vendor|Library|AppData)\//;

export interface Filed {
  conversation: StoredConversation;
  turn: StoredTurn;
}

/** Files the turn by one of its calls. 'excluded' if that call works in an excluded project. */
export function followCall(core: Core, filed: Filed, cwd: string, use: ToolUse): Filed | 'excluded' {
  const { folder, roams } = filed.conversation;
  const edits = use.action === 'edit';
  if (!roams || filed.turn.filedBy >= (edits ? SIGN.edited : SIGN.visited)) return filed;
  const paths = pathsOf(use)
    .map((path) =>
      pathFrom(
        cwd,
        path.replace(/^~(?=\/)/, () => core.paths.userHome),
      ),
    )
    .filter((path) => below(folder, path));
  const root = (edits ? paths : [...paths, cwd]).map((path) => repositoryBelow(folder, path)).find(Boolean);
  if (root) return refile(core, filed, root, edits ? SIGN.edited : SIGN.visited);
  const editsOutside = edits && paths.some((path) => !NOT_THE_USERS.test(below(folder, path) ?? ''));
  return editsOutside ? refile(core, filed, folder, SIGN.editedOutside) : filed;
}

/** Files the turn by its prompt, if that names just one of the repositories in the conversation's folder. */
export function followPrompt(core: Core, filed: Filed, text: string): Filed {
  const { folder, root, roams } = filed.conversation;
  if (!roams) return filed;
  const words = head(text, LOOKED_AT).match(/[\p{L}\p{N}_]+(?:[.-][\p{L}\p{N}_]+)*\/?/gu) ?? [];
  // Once at work in a repository, "update the docs" is not taken for the one called docs.
  const names = new Set(
    words.filter((word) => root === folder || /\P{L}/u.test(word)).map((word) => word.replace('/', '').toLowerCase()),
  );
  const [only, another] = entriesIfAny(folder)
    .filter((name) => names.has(name.toLowerCase()))
    .flatMap((name) => checkoutAt(join(folder, name))?.root ?? []);
  const refiled = only && !another ? refile(core, filed, only, SIGN.named) : filed;
  return refiled === 'excluded' ? filed : refiled;
}

function pathsOf(use: ToolUse): string[] {
  const entered = [...head(field(use.input, 'command'), LOOKED_AT).matchAll(CHANGES_FOLDER)].map((match) =>
    match.slice(1).join(''),
  );
  return [...filesOf(use), field(use.input, 'path'), ...entered].filter(Boolean);
}

function repositoryBelow(folder: string, path: string): string | undefined {
  const root = below(folder, path) && findCheckout(path)?.root;
  const inside = root && below(folder, root);
  return inside && !NOT_THE_USERS.test(inside) ? root : undefined;
}

/** The conversation goes where its latest turn works. Its earlier turns stay behind, unless none had shown a place. */
function refile(core: Core, filed: Filed, root: string, sign: number): Filed | 'excluded' {
  const { db } = core;
  const { conversation, turn } = filed;
  const { sessionId } = conversation;
  // A fork's copy of a turn is the original's.
  if (turn.sessionId !== sessionId || sign <= turn.filedBy) return filed;
  const place = locate(root);
  const at = db.value<number>('SELECT started_at FROM turns WHERE id = ?', turn.id);
  if (isKeptOut(core, { project: place, projectId: findProject(db, place), folders: [root], at })) return 'excluded';
  const projectId = ensureProject(db, place);
  const isSettled = db.value('SELECT 1 FROM turns WHERE session_id = ? AND id <> ? AND filed_by', sessionId, turn.id);
  const leads = !isSettled || latestTurn(db, sessionId)?.id === turn.id;
  if (leads && root !== conversation.root) {
    if (isSettled) leaveOtherTurns(db, conversation, turn.id);
    moveConversation(db, sessionId, { projectId, root });
  }
  fileTurn(db, turn.id, sign, leads ? undefined : { projectId, root });
  if (projectId !== turn.projectId) {
    const moved = { from: turn.projectId, into: projectId, sessionId, turnId: isSettled ? turn.id : undefined };
    moveJobs(db, moved);
    moveMemoriesAfterJobs(db, moved);
    core.changed('activity', 'memories');
  }
  return {
    conversation: { ...conversation, projectId, root, path: place.path, name: place.name },
    turn: { ...turn, projectId, filedBy: sign },
  };
}
