/** A block of text, which may hold Markdown or JSON. */
import { lazy, type ReactNode, Suspense, useState } from 'react';
import type { ContentBlock } from '../../shared/capture/view.ts';
import { syntaxProblem } from '../../shared/json/value.ts';
import { RecordText, wholeText } from '../detail/part-view.tsx';
import { LocalJsonTree } from '../ui/json-tree.tsx';
import { useQuery } from '../use-query.ts';

const Markdown = lazy(async () => ({ default: (await import('../ui/markdown.tsx')).Markdown }));

/** Longer text stays plain, and loads as it is scrolled. */
const MAX_JSON_LENGTH = 2_000_000;
const MAX_MARKDOWN_LENGTH = 30_000;
/** Short JSON reads better as it is. */
const MIN_TREE_LENGTH = 300;
const LOOKS_LIKE_MARKDOWN = /^(?:#{1,6} |```|[-*] |\d+\. |\|.*\|$)|\*\*\S|\]\(http/m;

type Text = Extract<ContentBlock, { type: 'text' }>;
type Rich = { kind: 'JSON' | 'Markdown'; text: string; isDefault: boolean };

function richOf(text: string, mimeType: string = ''): Rich | undefined {
  if (/^\s*[[{]/.test(text) && !syntaxProblem(text))
    return { kind: 'JSON', text: text.trim(), isDefault: text.length > MIN_TREE_LENGTH };
  // Never the default: rendering hides some of what a model would read.
  return text.length <= MAX_MARKDOWN_LENGTH && (mimeType.startsWith('text/markdown') || LOOKS_LIKE_MARKDOWN.test(text))
    ? { kind: 'Markdown', text, isDefault: false }
    : undefined;
}

interface TextBlockProps {
  path: string;
  entry: number;
  block: Text;
  /** Draws the block's heading, with the choice of views in it. */
  heading(views: ReactNode): ReactNode;
}

export function TextBlock({
  path,
  entry,
  block: { start, length, mimeType, head },
  heading,
}: TextBlockProps): ReactNode {
  const { value: rich } = useQuery(
    async () =>
      length > MAX_JSON_LENGTH
        ? undefined
        : richOf(head.next === undefined ? head.text : await wholeText(path, entry, start), mimeType),
    [path, entry, start],
  );
  const [wantsRich, setWantsRich] = useState<boolean>();
  const isRich = rich !== undefined && (wantsRich ?? rich.isDefault);
  const views =
    rich &&
    [false, true].map((choice) => (
      <button
        key={String(choice)}
        className="pill"
        aria-pressed={choice === isRich}
        onClick={() => setWantsRich(choice)}
      >
        {!choice ? 'Text' : rich.kind === 'JSON' ? 'Tree' : 'Markdown'}
      </button>
    ));
  return (
    <>
      {heading(views)}
      <div className="field">
        {!isRich ? (
          <RecordText path={path} entry={entry} string={start} head={head} />
        ) : rich.kind === 'JSON' ? (
          <LocalJsonTree label="JSON in the text" json={rich.text} />
        ) : (
          <Suspense>
            <Markdown text={rich.text} />
          </Suspense>
        )}
      </div>
    </>
  );
}
