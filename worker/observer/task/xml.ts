import { decodeXML } from 'entities/decode';
import { Refusal } from '../../contract/rpc.ts';

export interface XmlElement {
  name: string;
  attributes: Map<string, string>;
  children: XmlElement[];
  text: string;
}

/** The elements that may stand inside each container, and under `reply` at the top. Any other element holds text. */
export type Grammar = ReadonlyMap<string, readonly string[]>;

const SPACE = /\s*/y;
const ASIDE = /<!--[^]*?-->|<\?xml[^>]*>/y;
const OPENING = /<([a-z_][\w-]{0,39})/iy;
const ATTRIBUTE = /\s+([\w-]+)\s*=\s*(?:"([^"]*)"|'([^']*)')/y;
const OPENING_END = /\s*(\/?)>/y;
const CLOSING = /<\/([\w-]+)\s*>/y;
const CDATA = /^<!\[CDATA\[([^]*)\]\]>$/;

/**
 * Reads the XML that models write, in one pass. An XML library would refuse the bare `<` and `&` of quoted code;
 * knowing which elements hold text makes them unambiguous. Throws a Refusal that quotes no text.
 */
export function readXml(source: string, grammar: Grammar): XmlElement[] {
  let at = 0;
  let context = 'reply';

  function refuse(problem: string): never {
    throw new Refusal(`${context}: ${problem}`);
  }

  function take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = at;
    const match = pattern.exec(source);
    if (match) at = pattern.lastIndex;
    return match;
  }

  function readChildren(parent: string): XmlElement[] {
    const children: XmlElement[] = [];
    for (;;) {
      do take(SPACE);
      while (take(ASIDE));
      if (parent === 'reply') {
        context = parent;
        if (at === source.length) return children;
      } else {
        const closed = take(CLOSING)?.[1]?.toLowerCase();
        if (closed === parent) return children;
        if (closed) refuse(`<${parent}> is not closed`);
        if (!source.includes('>', at)) refuse(`cut off inside <${parent}>`);
      }
      children.push(readElement(parent));
    }
  }

  function readElement(parent: string): XmlElement {
    if (source[at] === '<' && !source.includes('>', at)) refuse('cut off inside a tag');
    const name = take(OPENING)?.[1]?.toLowerCase();
    if (!name) refuse(parent === 'reply' ? 'text outside the XML' : `stray text in <${parent}>`);
    if (!grammar.get(parent)?.includes(name)) refuse(`unexpected <${name}>`);
    if (parent === 'reply') context = name;

    const element: XmlElement = { name, attributes: new Map(), children: [], text: '' };
    for (let match; (match = take(ATTRIBUTE));)
      element.attributes.set(match[1]?.toLowerCase() ?? '', decodeXML(match[2] ?? match[3] ?? '').trim());
    const end = take(OPENING_END) ?? refuse(`malformed <${name}>`);
    if (end[1]) return element;
    if (grammar.has(name)) element.children = readChildren(name);
    else element.text = readText(name, parent);
    return element;
  }

  /** Text may quote its own closing tag, as in `<title>Set <title>Home</title> once</title>`. */
  function readText(name: string, parent: string): string {
    const start = at;
    const closing = take(new RegExp(`</${name}\\s*>(?=\\s*(?:<|$))`, 'gi'));
    if (!closing) {
      const complete = source.includes(`</${name}>`, start) || source.endsWith(`</${context}>`);
      refuse(complete ? `malformed <${name}>` : `cut off inside <${name}>`);
    }
    const text = source.slice(start, closing.index).trim();
    // Otherwise a field that was left open would swallow everything up to the same field of the next element.
    if (text.includes(`</${parent}>`) && text.includes(`<${name}>`)) refuse(`<${name}> is not closed`);
    return (CDATA.exec(text)?.[1] ?? decodeXML(text)).trim();
  }

  return readChildren('reply');
}
