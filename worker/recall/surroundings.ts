// What a conversation is about, apart from its latest prompt. That may be no more than "yes".
import { latestCalls } from '../conversations/calls.ts';
import { latestReplies, typedPrompts } from '../conversations/prompts.ts';
import { head } from '../text/text.ts';
import { branchIn } from './current-branch.ts';
import type { Scene } from './items.ts';
import { mainTermsOf, subjectOf } from '../search/subject.ts';

export interface Surroundings {
  earlierPrompts: number;
  /** The terms of the branch's name, unless it is the trunk. */
  branchTerms: string[];
  /** The terms that its first prompt and its latest exchanges use most. */
  talkTerms: string[];
  /** The files that it has read or edited. */
  touched: string[];
  /** Whether work on a branch is this task's own, is there for all, or is another task's. */
  reachOf: (branch: string | null) => 'own' | 'shared' | 'other';
}

const LOOKED_AT = { prompts: 30, replies: 2, calls: 150 };
const READ = { prompt: 600, reply: 1500 };
const TALK_TERMS = 20;

export function surroundingsOf({ core: { db }, recipient, root }: Scene): Surroundings {
  const sessionId = recipient?.sessionId ?? '';
  const { branch, shared, parent, trunks } = branchIn(root);
  const [, ...earlier] = typedPrompts(db, sessionId, LOOKED_AT.prompts);
  const prompts = [...earlier.slice(0, LOOKED_AT.replies), ...earlier.slice(LOOKED_AT.replies).slice(-1)];
  const talk = [
    ...prompts.map(({ text }) => head(text, READ.prompt)),
    ...latestReplies(db, sessionId, LOOKED_AT.replies).map((text) => head(text, READ.reply)),
  ];
  return {
    earlierPrompts: earlier.length,
    branchTerms: shared ? [] : subjectOf(branch?.split('/').at(-1) ?? ''),
    talkTerms: mainTermsOf(talk.join('\n'), TALK_TERMS),
    touched: latestCalls(db, sessionId, ['read', 'edit'], LOOKED_AT.calls).map(({ label }) => label),
    reachOf(name) {
      if (name === null || branch === null || trunks.includes(name)) return 'shared';
      return name === branch || name === parent ? 'own' : 'other';
    },
  };
}
