import './differences.css';
import type { ReactNode } from 'react';
import type { DiffLine } from '../../shared/capture/view.ts';
import type { Difference } from '../../shared/compare/json-diff.ts';
import { escapeControls, oneLine } from '../../shared/format.ts';

export function DiffLines({ lines }: { lines: DiffLine[] }): ReactNode {
  return (
    <pre className="diff">
      {lines.map(({ mark, text }, index) => (
        <div key={index} data-mark={mark}>
          {mark} {escapeControls(text)}
        </div>
      ))}
    </pre>
  );
}

export function Differences({ differences }: { differences: Difference[] }): ReactNode {
  return differences.map(({ pointer, lines }, index) => (
    <div key={index} className="labelled">
      <code className="dim prose">{oneLine(pointer || '/', 300)}</code>
      <DiffLines lines={lines} />
    </div>
  ));
}
