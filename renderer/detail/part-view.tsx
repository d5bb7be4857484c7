/** Views of a record's payload. Each fetches only the piece that it shows. */
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import type { Part, TextSlice } from '../../shared/capture/view.ts';
import { escapeControls, formatBytes } from '../../shared/format.ts';
import type { JsonNode } from '../../shared/json/tree.ts';
import { api } from '../api.ts';
import { attempt } from '../store.ts';
import { CopyButton } from '../ui/copy-button.tsx';
import { JsonTree } from '../ui/json-tree.tsx';

const SLICE_LENGTH = 16_000;

export const terminatorOf = (end: string): string => JSON.stringify(end).slice(1, -1) || 'no newline';

export async function wholeText(path: string, entry: number, string?: number): Promise<string> {
  return (await api.text(path, { entry, string, from: 0, length: 2 ** 31 })).text;
}

export function RecordTree({
  path,
  entry,
  label,
  root,
}: {
  path: string;
  entry: number;
  label: string;
  root: JsonNode;
}): ReactNode {
  const source = {
    children: (container: number, after: number) => api.children(path, entry, container, after),
    text: async (from: number, length: number) => (await api.text(path, { entry, from, length })).text,
  };
  return <JsonTree key={`${entry}:${root.start}`} label={label} root={root} source={source} />;
}

/** A record's text, or one string in it, loaded as it is scrolled. Give it a `key` that names the text. */
export function RecordText({
  path,
  entry,
  string,
  head,
}: {
  path: string;
  entry: number;
  string?: number;
  head?: TextSlice;
}): ReactNode {
  const [slices, setSlices] = useState<TextSlice[]>(head ? [head] : []);
  const end = useRef<HTMLSpanElement>(null);
  const next = slices.length === 0 ? 0 : slices.at(-1)!.next;
  const load = useEffectEvent((from: number) =>
    attempt(
      api.text(path, { entry, string, from, length: SLICE_LENGTH }).then((slice) => setSlices([...slices, slice])),
    ),
  );
  useEffect(() => {
    if (next === undefined) return undefined;
    if (next === 0) return load(0);
    const observer = new IntersectionObserver((sightings) => {
      if (!sightings.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      load(next);
    });
    observer.observe(end.current!);
    return () => observer.disconnect();
  }, [next]);
  return (
    <pre className="long-text">
      {slices.map(({ text }, index) => (
        <span key={index}>{escapeControls(text.replaceAll('\r\n', '\n'))}</span>
      ))}
      {next !== undefined && (
        <span ref={end} className="dim">
          …
        </span>
      )}
    </pre>
  );
}

export function PartView({ path, part }: { path: string; part: Part }): ReactNode {
  const { entry, role, size, masked, tree, end } = part;
  return (
    <div className="labelled">
      <div className="line">
        <h3 className="heading">{role}</h3>
        <span className="dim small grow">
          {formatBytes(size)}
          {masked && ' · secrets masked'}
        </span>
        <CopyButton
          label={`Copy the ${role.toLowerCase()}`}
          getText={async () => (await wholeText(path, entry)).slice(part.kind === 'event' ? tree?.start : 0)}
        />
      </div>
      {tree ? (
        <RecordTree path={path} entry={entry} label={role} root={tree} />
      ) : (
        <div className="field text-record">
          <RecordText path={path} entry={entry} />
          {!part.isHttp && <code className="dim">{terminatorOf(end)}</code>}
        </div>
      )}
    </div>
  );
}
