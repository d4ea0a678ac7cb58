import './markdown.css';
import { memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { act } from '../bridge/request.ts';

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

export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  return (
    <div className="markdown" dir="auto">
      <ReactMarkdown remarkPlugins={[[remarkGfm, { singleTilde: false }]]} components={INERT}>
        {text}
      </ReactMarkdown>
    </div>
  );
});
