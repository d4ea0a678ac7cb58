import { escapeUTF8 } from 'entities/escape';
import { REPLY_GRAMMAR } from './parse-agent-xml.ts';

const PROMPT_ELEMENTS = [
  'task',
  'earlier',
  'previous_turn',
  'agent_remark',
  'user_prompt',
  'tool_call',
  'tool_output',
  'error_lines',
  'agent_reply',
  'turn_state',
  'document',
  'candidate',
  'memory',
  'problem',
] as const;
type Name = (typeof PROMPT_ELEMENTS)[number];

type Attributes = Record<string, string | number | boolean | undefined>;

/** Text that has been through `element` or `container`. Captured text cannot be passed for it by mistake. */
export type Markup = string & { readonly escaped: true };

const OWN_ELEMENTS = [...PROMPT_ELEMENTS, ...[...REPLY_GRAMMAR.values()].flat()];
const OWN_TAG = new RegExp(`<(?=[\\s/]*(?:${OWN_ELEMENTS.join('|')})(?![\\w-]))`, 'gi');
const ENTITY = /&(?=(?:amp|lt|gt|quot|apos);|#x?[\da-f])/gi;

/**
 * Escapes only what could be taken for a tag of a prompt or a reply, so `a < b && Promise<Order>` stays cheap and
 * legible. Entities are escaped too: what a model quotes is then decoded back to the very text that was captured.
 */
function escape(text: string): string {
  return text.replace(ENTITY, '&amp;').replace(OWN_TAG, '&lt;');
}

/** An element of captured text, followed by any children. Attributes that are empty or false are left out. */
export function element(name: Name, attributes: Attributes, text: string, ...children: Markup[]): Markup {
  return tagged(name, attributes, [escape(text), ...children].filter(Boolean).join('\n'));
}

/** An element of other elements, one a line. */
export function container(name: Name, attributes: Attributes, children: Markup[]): Markup {
  return tagged(name, attributes, `\n${children.join('\n')}\n`);
}

function tagged(name: Name, attributes: Attributes, content: string): Markup {
  const written = Object.entries(attributes).map(([key, value]) =>
    value ? ` ${key}="${escapeUTF8(String(value))}"` : '',
  );
  const opening = name + written.join('');
  return (content ? `<${opening}>${content}</${name}>` : `<${opening}/>`) as Markup;
}
