import { type ReactNode, useState } from 'react';
import type { Part } from '../../shared/capture/view.ts';
import { formatBytes } from '../../shared/format.ts';
import { api } from '../api.ts';
import { CodeEditor } from '../ui/code-editor.tsx';
import { CopyButton } from '../ui/copy-button.tsx';
import { PositionField } from '../ui/fields.tsx';
import { useQuery } from '../use-query.ts';
import { terminatorOf, wholeText } from './part-view.tsx';

/** Monaco wraps and colours a line this long without a pause. */
const TEXT_PAGE = 19_000;
const HEX_PAGE = 8192;

export type RawPart = Pick<Part, 'entry' | 'role' | 'size' | 'length'> & Partial<Part>;

/** The bytes of a record as they crossed the wire, a page at a time. */
export function RawView({ path, parts }: { path: string; parts: RawPart[] }): ReactNode {
  const [chosen, setChosen] = useState<{ role: string; entry: number }>();
  const part =
    parts.find((one) => one.entry === chosen?.entry) ?? parts.find((one) => one.role === chosen?.role) ?? parts.at(-1)!;
  const { entry, size, length, end, masked, isHttp, binary = false } = part;
  const [choice, setChoice] = useState<{ entry?: number; page: number; hex: boolean }>({ page: 0, hex: false });
  const { page, hex } = choice.entry === entry ? choice : { page: 0, hex: binary };
  const pages = Math.ceil(hex ? size / HEX_PAGE : length / TEXT_PAGE);
  const { value } = useQuery(
    () =>
      hex
        ? api.hex(path, entry, page * HEX_PAGE, HEX_PAGE)
        : api.text(path, { entry, from: page * TEXT_PAGE, length: TEXT_PAGE }),
    [path, entry, page, hex],
  );
  // Monaco would swallow a leading byte order mark, and rewrite a carriage return.
  const text = (value?.text ?? '').replace(/^\ufeff/, '‹BOM›').replaceAll('\r', '␍');

  return (
    <>
      <div className="bar line wrap">
        {parts.length > 1 &&
          parts.slice(0, 8).map((one) => (
            <button key={one.entry} className="pill" aria-pressed={one === part} onClick={() => setChosen(one)}>
              {one.role}
            </button>
          ))}
        <span className="dim small grow clipped">
          {formatBytes(size)}
          {end !== undefined && part.kind !== 'event' && !isHttp && (
            <>
              {' '}
              · ends with <code>{terminatorOf(end)}</code>
            </>
          )}
          {masked && ' · secrets masked'}
        </span>
        <button className="pill" aria-pressed={hex} onClick={() => setChoice({ entry, page: 0, hex: !hex })}>
          Hex
        </button>
        <CopyButton label="Copy the raw text" getText={() => wholeText(path, entry)} />
      </div>
      <CodeEditor
        label="Raw bytes"
        value={text}
        language={!hex && page === 0 && (part.kind ?? 'frame') === 'frame' ? 'json' : 'plaintext'}
      />
      {pages > 1 && (
        <PositionField
          label="Page"
          className="bar line dim"
          index={page}
          count={pages}
          onChange={(index) => setChoice({ entry, hex, page: index })}
        />
      )}
    </>
  );
}
