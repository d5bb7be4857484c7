/** A server's Markdown. Its HTML stays text, no image is fetched, and a link opens only on a click. */
import './markdown.css';
import { memo, type ReactNode, useDeferredValue, useMemo } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { escapeControls } from '../../shared/format.ts';
import { openLink } from '../actions.ts';
import { attempt } from '../store.ts';
import { sectionsOf } from './markdown-sections.ts';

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

const PLUGINS = [remarkGfm];

const Section = memo(function Section({ text }: { text: string }): ReactNode {
  return (
    <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
      {text}
    </ReactMarkdown>
  );
});

/** Parsed a section at a time, between which the window stays alive. */
export function Markdown({ text }: { text: string }): ReactNode {
  const sections = useMemo(() => sectionsOf(escapeControls(text.replaceAll('\r\n', '\n'))), [text]);
  const drawn = useDeferredValue(Infinity, 1);
  return (
    <div className="markdown">
      {sections.slice(0, drawn).map((section, index) => (
        <Section key={index} text={section} />
      ))}
    </div>
  );
}
