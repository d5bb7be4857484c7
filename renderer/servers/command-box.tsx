import './servers.css';
import type { KeyboardEvent, ReactNode } from 'react';
import { escapeControls } from '../../shared/format.ts';
import { concealTarget } from '../../shared/secrets/conceal.ts';
import type { StdioTarget } from '../../shared/servers/settings.ts';
import { api } from '../api.ts';
import { useQuery } from '../use-query.ts';

function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

function Chips({ target }: { target: StdioTarget }): ReactNode {
  const { command, args, env } = concealTarget(target).target;
  return (
    <ul className="chips line wrap" aria-label="Arguments">
      {Object.entries(env).map(([name, value]) => (
        <li key={name} className="dim">
          {name}={value}
        </li>
      ))}
      {[command, ...args].map((word, index) => (
        <li key={index}>{word ? escapeControls(word) : <i className="dim">empty</i>}</li>
      ))}
    </ul>
  );
}

interface CommandBoxProps {
  line: string;
  folder: string;
  onChange(line: string): void;
  /** Stands beside the box. */
  children?: ReactNode;
}

/** A command line, with one chip under it for each argument that the server will get. */
export function CommandBox({ line, folder, onChange, children }: CommandBoxProps): ReactNode {
  const { value: target, error } = useQuery(
    () => (line.trim() ? api.parseCommand(line, folder) : undefined),
    [line, folder],
  );
  return (
    <div className="labelled">
      <div className="command-line line">
        <textarea
          className="field mono"
          aria-label="Command"
          rows={1}
          autoFocus
          spellCheck={false}
          placeholder="npx -y @modelcontextprotocol/server-everything, or http://localhost:3000/mcp"
          aria-invalid={error !== undefined}
          value={line}
          onChange={(event) => onChange(event.target.value)}
          onKeyDown={submitOnEnter}
        />
        {children}
      </div>
      {error ? (
        <p className="error small" role="status">
          {error}
        </p>
      ) : (
        target?.transport === 'stdio' && <Chips target={target} />
      )}
    </div>
  );
}
