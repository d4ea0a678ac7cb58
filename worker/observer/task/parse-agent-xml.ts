import { MEMORY_TYPES, memoryDraftSchema } from '../../contract/memory.ts';
import { Refusal } from '../../contract/rpc.ts';
import type { ParsedObservation, ParsedSummary, ParseResult, Verdict } from './types.ts';
import { readXml, type Grammar, type XmlElement } from './xml.ts';

export const REPLY_GRAMMAR: Grammar = new Map([
  ['reply', ['observation', 'skip_observation', 'summary', 'skip_summary', 'audit']],
  ['observation', ['title', 'narrative', 'quote', 'facts', 'concepts', 'files']],
  ['facts', ['fact']],
  ['concepts', ['concept']],
  ['files', ['file']],
  ['summary', ['request', 'investigated', 'learned', 'completed', 'next_steps', 'notes']],
  ['audit', ['duplicate', 'supersedes']],
]);

const MAX_REPLY = 1_000_000;

/** Reads any reply of an observer. Whether it is the kind that was asked for is the caller's to judge. */
export function parseAgentXml(raw: string): ParseResult {
  try {
    if (raw.length > MAX_REPLY) throw new Refusal(`reply: longer than ${MAX_REPLY} characters`);
    const xml = unfenced(raw.replaceAll('\r\n', '\n').trim());
    if (xml && !xml.includes('<')) throw new Refusal('reply: prose instead of XML');
    return resultOf(readXml(xml, REPLY_GRAMMAR));
  } catch (error) {
    if (error instanceof Refusal) return { valid: false, reason: error.message };
    throw error;
  }
}

function unfenced(reply: string): string {
  const [opening, fence] = /^(`{3,}|~{3,})\w*/.exec(reply) ?? [];
  if (!opening || !fence) return reply;
  if (!reply.endsWith(fence))
    throw new Refusal(
      reply.includes(fence, opening.length) ? 'reply: text outside the XML' : 'reply: cut off inside a code fence',
    );
  return reply.slice(opening.length, -fence.length).trim();
}

function resultOf(elements: XmlElement[]): ParseResult {
  const [first] = elements;
  if (!first) throw new Refusal('reply: empty');
  const extra = elements.slice(1).find(({ name }) => name !== 'observation' || first.name !== 'observation');
  if (extra) throw new Refusal(`reply: <${extra.name}> after <${first.name}>`);

  switch (first.name) {
    case 'observation':
      return { valid: true, kind: 'observation', data: elements.map(observationOf) };
    case 'skip_observation':
      return { valid: true, kind: 'observation', data: [] };
    case 'summary':
      return { valid: true, kind: 'summary', data: summaryOf(first) };
    case 'skip_summary':
      return { valid: true, kind: 'summary', data: { skipped: true, reason: first.attributes.get('reason') ?? '' } };
    default:
      return { valid: true, kind: 'audit', data: first.children.map(verdictOf) };
  }
}

function observationOf(element: XmlElement): ParsedObservation {
  const type = element.attributes.get('type')?.toLowerCase() || 'change';
  if (!MEMORY_TYPES.some((known) => known === type))
    throw new Refusal(`observation: type must be one of ${MEMORY_TYPES.join(', ')}`);
  const list = (name: string): string[] => childOf(element, name)?.children.flatMap(({ text }) => text || []) ?? [];
  const draft = memoryDraftSchema.safeParse({
    type,
    title: required(element, 'title'),
    narrative: required(element, 'narrative'),
    facts: list('facts'),
    concepts: list('concepts'),
    files: list('files'),
  });
  if (!draft.success) throw new Refusal(`observation: <${String(draft.error.issues[0]?.path[0])}> is too long`);
  const quote = type === 'preference' && optional(element, 'quote');
  return quote ? { ...draft.data, quote } : draft.data;
}

function summaryOf(element: XmlElement): ParsedSummary {
  return {
    skipped: false,
    title: required(element, 'request'),
    investigated: optional(element, 'investigated'),
    learned: optional(element, 'learned'),
    completed: required(element, 'completed'),
    nextSteps: optional(element, 'next_steps'),
    notes: optional(element, 'notes'),
  };
}

function verdictOf({ name, attributes }: XmlElement): Verdict {
  const number = (attribute: string): number => {
    const value = attributes.get(attribute) ?? '';
    if (!/^[1-9]\d{0,14}$/.test(value)) throw new Refusal(`audit: <${name}> needs a number in "${attribute}"`);
    return Number(value);
  };
  return {
    relation: name === 'duplicate' ? 'duplicate' : 'supersedes',
    candidate: number('candidate'),
    of: number('of'),
  };
}

function childOf(parent: XmlElement, name: string): XmlElement | undefined {
  const [child, repeat] = parent.children.filter((element) => element.name === name);
  if (repeat) throw new Refusal(`${parent.name}: more than one <${name}>`);
  return child;
}

function optional(parent: XmlElement, name: string): string {
  return childOf(parent, name)?.text ?? '';
}

function required(parent: XmlElement, name: string): string {
  const text = optional(parent, name);
  if (!text) throw new Refusal(`${parent.name}: missing <${name}>`);
  return text;
}
