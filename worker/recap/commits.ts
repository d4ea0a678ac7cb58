import type { Commit } from '../contract/recap.ts';
import { findConversation } from '../conversations/conversations.ts';
import type { Core } from '../core/core.ts';
import { isKeptOut } from '../privacy/gate.ts';
import { findCheckout } from '../projects/git.ts';
import { commitsMadeIn, type LoggedCommit } from '../projects/reflog.ts';
import { redactSecrets } from '../text/redact.ts';
import { oneLine } from '../text/text.ts';
import { commitsIn } from '../tool-calls/facts.ts';
import type { Work } from '../stories/work.ts';
import type { Period } from './turns.ts';

/** Gives a branch's commits in a period. Most people commit by hand, so git is read as well as the turns. */
export function commitFinder(core: Core, { since, until }: Period): (branch: string | null, turns: Work[]) => Commit[] {
  const logs = new Map<string, LoggedCommit[]>();
  const logOf = (root: string): LoggedCommit[] => {
    const checkout = logs.has(root) ? undefined : findCheckout(root);
    if (checkout)
      logs.set(
        root,
        commitsMadeIn(checkout).filter(({ at }) => at >= since && at <= until),
      );
    return logs.get(root) ?? [];
  };
  return (name, turns) => {
    const sessionIds = new Set(turns.flatMap(({ sessionId }) => sessionId ?? []));
    const roots = new Set([...sessionIds].flatMap((sessionId) => findConversation(core.db, sessionId)?.root ?? []));
    const logged = [...roots].flatMap(logOf);
    const told = turns.flatMap(commitsIn).filter(({ hash }) => !logged.some((commit) => commit.hash.startsWith(hash)));
    const standing = logged
      .filter(({ branch, undone, at }) => !undone && branch === name && !isKeptOut(core, { capturedAt: at }))
      .map(({ hash, subject, at }) => ({ hash: hash.slice(0, 7), subject: oneLine(redactSecrets(subject), 120), at }));
    // Of two with one subject, the later amended the earlier.
    const bySubject = new Map(
      [...told, ...standing].sort((a, b) => a.at - b.at).map((commit) => [commit.subject, commit]),
    );
    return [...bySubject.values()];
  };
}
