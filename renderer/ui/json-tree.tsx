/** A JSON value as a tree. Children are fetched when they are opened, a page at a time. */
import './json-tree.css';
import { type KeyboardEvent, type ReactNode, useMemo, useState } from 'react';
import { escapeControls, formatCount, oneLine } from '../../shared/format.ts';
import { JsonSpan } from '../../shared/json/span.ts';
import { type JsonNode, type JsonPage, pageOf, treeOf } from '../../shared/json/tree.ts';

export interface JsonSource {
  children(container: number, after: number): Promise<JsonPage>;
  /** The text as written, from a position. */
  text(from: number, length: number): Promise<string>;
}

const MORE_TEXT = 20_000;

function Scalar({ node, source }: { node: JsonNode; source: JsonSource }): ReactNode {
  const [text, setText] = useState(node.preview);
  const left = node.length - text.length;
  const more = (): void =>
    void source.text(node.start + text.length, Math.min(left, MORE_TEXT)).then((rest) => setText(text + rest));
  return (
    <>
      <span className={node.type === 'string' ? 'json-string' : 'json-literal'}>{escapeControls(text)}</span>
      {left > 0 && (
        <button className="link" onClick={more}>
          … {formatCount(left)} more characters
        </button>
      )}
    </>
  );
}

function Children({ node, source }: { node: JsonNode; source: JsonSource }): ReactNode {
  const [page, setPage] = useState(node.page!);
  const more = (): void =>
    void source
      .children(node.start, page.next!)
      .then(({ nodes, next }) => setPage({ nodes: [...page.nodes, ...nodes], next }));
  return (
    <>
      {page.nodes.map((child, index) => (
        <Item key={child.start} node={child} label={child.key ?? String(index)} source={source} />
      ))}
      {page.next !== undefined && (
        <div role="treeitem" aria-selected={false} tabIndex={-1} className="json-line">
          <button className="link" onClick={more}>
            Show more after these {formatCount(page.nodes.length)}
          </button>
        </div>
      )}
    </>
  );
}

function Item({ node, label, source }: { node: JsonNode; label: string; source: JsonSource }): ReactNode {
  const [page, setPage] = useState(node.page);
  const [isOpen, setOpen] = useState(page !== undefined);
  const opens = (node.type === 'object' || node.type === 'array') && !/^.\s*.$/.test(node.preview);
  const toggle = (): void => {
    if (!page) void source.children(node.start, node.start + 1).then(setPage);
    setOpen(!isOpen);
  };
  const name = <span className={node.key === undefined ? 'dim' : 'json-key'}>{oneLine(label, 200) || '""'}</span>;
  return (
    <div role="treeitem" aria-selected={false} aria-expanded={opens ? isOpen : undefined} tabIndex={-1}>
      {/* oxlint-disable-next-line jsx-a11y/click-events-have-key-events, jsx-a11y/no-static-element-interactions */}
      <div className="json-line" onClick={opens ? toggle : undefined}>
        {name}{' '}
        {opens ? (
          !isOpen && <span className="dim">{oneLine(node.preview, 200)}</span>
        ) : (
          <Scalar node={node} source={source} />
        )}
      </div>
      {opens && isOpen && page && (
        <div role="group">
          <Children node={{ ...node, page }} source={source} />
        </div>
      )}
    </div>
  );
}

function navigate(event: KeyboardEvent<HTMLElement>): void {
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>('[role=treeitem]')];
  const item = (event.target as HTMLElement).closest<HTMLElement>('[role=treeitem]');
  const at = item ? items.indexOf(item) : -1;
  const toggle = (): void => item?.querySelector<HTMLElement>('.json-line')?.click();
  const keys: Record<string, () => void> = {
    ArrowDown: () => items[at + 1]?.focus(),
    ArrowUp: () => items[at - 1]?.focus(),
    ArrowRight: () => (item?.ariaExpanded === 'false' ? toggle() : items[at + 1]?.focus()),
    ArrowLeft: () =>
      item?.ariaExpanded === 'true' ? toggle() : item?.parentElement?.closest<HTMLElement>('[role=treeitem]')?.focus(),
    Enter: () => (item?.ariaExpanded ? toggle() : item?.querySelector('button')?.click()),
  };
  if (!keys[event.key] || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]!();
}

/** Give it a `key` that changes with the value: it keeps what the user has opened. */
export function JsonTree({ label, root, source }: { label: string; root: JsonNode; source: JsonSource }): ReactNode {
  if (!root.page?.nodes.length)
    return (
      <pre>
        <Scalar node={root} source={source} />
      </pre>
    );
  return (
    <div className="json-tree" role="tree" aria-label={label} tabIndex={0} onKeyDown={navigate}>
      <Children node={root} source={source} />
    </div>
  );
}

/** A tree over JSON text that the window already holds. */
export function LocalJsonTree({ label, json }: { label: string; json: string }): ReactNode {
  const { root, source } = useMemo(() => {
    const span = JsonSpan.of(json);
    const local: JsonSource = {
      children: async (container, after) => pageOf(span.at(container), after),
      text: async (from, length) => json.slice(from, from + length),
    };
    return { root: treeOf(span), source: local };
  }, [json]);
  return <JsonTree key={json} label={label} root={root} source={source} />;
}
