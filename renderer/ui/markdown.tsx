/** A server's Markdown. Its HTML stays text, no image is fetched, and a link opens only on a click. */
import './markdown.css';
import type { ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { escapeControls } from '../../shared/format.ts';
import { openLink } from '../actions.ts';
import { attempt } from '../store.ts';

const COMPONENTS: Components = {
  a: ({ href = '', children }) => (
    <button className="link" title={href} onClick={() => attempt(openLink(href))}>
      {children}
    </button>
  ),
  img: ({ src, alt }) => (
    <span className="dim">
      [image, not loaded: {alt} {src}]
    </span>
  ),
};

export function Markdown({ text }: { text: string }): ReactNode {
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
        {escapeControls(text.replaceAll('\r\n', '\n'))}
      </ReactMarkdown>
    </div>
  );
}
