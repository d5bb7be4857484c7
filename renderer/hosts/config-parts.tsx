/** What the dialogs that list hosts' configs have in common. */
import './hosts.css';
import type { ReactNode } from 'react';
import { api } from '../api.ts';
import { attempt, useStore } from '../store.ts';

/** Windows copies a path in quotes. */
export const pathOf = (typed: string): string => typed.trim().replace(/^"(.*)"$/, '$1');

interface SectionProps {
  config: { file?: string; host: string; problem?: string };
  isEmpty: boolean;
  children: ReactNode;
}

export function ConfigSection({ config: { file, host, problem }, isEmpty, children }: SectionProps): ReactNode {
  return (
    <section className="labelled config" aria-label={file ?? 'Pasted text'}>
      <div className="line">
        {host && <h3>{host}</h3>}
        <code className="dim clipped" title={file}>
          {file}
        </code>
      </div>
      {problem && <p className="error prose">{problem}</p>}
      {!problem && isEmpty && <p className="dim">It names no server.</p>}
      {children}
    </section>
  );
}

export function PickFile({ onPick }: { onPick(file: string): void }): ReactNode {
  const canPickFiles = useStore(({ app }) => app.canPickFiles);
  const pick = (): void => attempt(api.pickFile('any').then((file) => file && onPick(file)));
  return (
    canPickFiles && (
      <button type="button" className="button" onClick={pick}>
        File…
      </button>
    )
  );
}

export function NoConfigs(): ReactNode {
  return (
    <p className="dim">
      No servers were found in the settings of Claude Desktop, Claude Code, Cursor, VS Code, Windsurf, Codex, Gemini
      CLI, Zed or the Inspector. Give the path of a config above.
    </p>
  );
}
