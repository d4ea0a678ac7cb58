import { retireMemory } from '../memory/standing.ts';
import { refSchema } from './refs.ts';
import { defineTool } from './tool.ts';
import { admitWriting, changeable, quoteSchema, requireQuote } from './writing.ts';

export const retire = defineTool({
  name: 'retire',
  description:
    'Retire a memory or a rule that no longer holds and has no replacement. It is kept as history, and not recalled again.',
  alwaysLoaded: true,
  readOnly: false,
  input: {
    id: refSchema.describe('Such as 12'),
    quote: quoteSchema.describe('For a rule: the exact words in which the user withdrew it in this conversation'),
  },
  run: ({ core, caller }, { id: ref, quote }) =>
    core.db.commit(() => {
      admitWriting(core, caller);
      const { id } = changeable(core, ref, quote === undefined ? undefined : requireQuote(core, caller, quote));
      return retireMemory(core, id, null) ? `Retired #${id}.` : `#${id} was retired already.`;
    }),
});
