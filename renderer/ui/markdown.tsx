import './markdown.css';
import { memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { act } from '../bridge/request.ts';
import { Boundary } from './boundary.tsx';
import { Verbatim } from './text.tsx';

const Heading = ({ children }: { children?: ReactNode }): ReactNode => (
  <p>
    <strong>{children}</strong>
  </p>
);

/** No element gets an address, so the page has nothing to fetch or to follow. Raw HTML is shown as text. */
const INERT: Components = {
  a: ({ href = '', children }) =>
    /^https?:\/\//i.test(href) ? (
      <button type="button" className="link" title={href} onClick={() => void act('host.openLink', { url: href })}>
        {children}
      </button>
    ) : (
      children
    ),
  img: ({ alt }) => <span className="muted">[image{alt ? `: ${alt}` : ''}]</span>,
  input: ({ checked }) => (checked ? '☑' : '☐'),
  h1: Heading,
  h2: Heading,
  h3: Heading,
  h4: Heading,
  h5: Heading,
  h6: Heading,
};

const LONGEST = 20_000;
/** Quotes or lists this deep are a ruler or a diagram, and take the parser seconds. */
const DEEP = /^(?:[ \t]*(?:>|[-*+][ \t]|\d+[.)][ \t])){16}/m;

/** A text that is too long or too deeply nested to format is shown as it is. */
export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  const plain = (
    <div className="stack">
      <Verbatim text={text} prose />
    </div>
  );
  if (text.length > LONGEST || DEEP.test(text)) return plain;
  return (
    <Boundary key={text} instead={() => plain}>
      <div className="markdown" dir="auto">
        <ReactMarkdown remarkPlugins={[[remarkGfm, { singleTilde: false }]]} components={INERT}>
          {text}
        </ReactMarkdown>
      </div>
    </Boundary>
  );
});
