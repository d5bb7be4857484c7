import { Cable, FolderOpen, Import, Play } from 'lucide-react';
import type { FormEvent, ReactNode } from 'react';
import { create } from 'zustand';
import { concealTarget } from '../../shared/secrets/conceal.ts';
import { looksLikeUrl, type ServerSettings, suggestName } from '../../shared/servers/settings.ts';
import { chooseCapture, launchAdded, launchDemo, usualSettings } from '../actions.ts';
import { api } from '../api.ts';
import { attempt, openDialog, useStore } from '../store.ts';
import { useQuery } from '../use-query.ts';
import { CommandBox } from './command-box.tsx';
import { KeychainNote } from './keychain-note.tsx';

/** Outlives the screen, so that a look at another server loses nothing. */
const useLine = create(() => ({ line: '' }));

export function Welcome(): ReactNode {
  const folder = useStore(({ app }) => app.defaultFolder);
  const { line } = useLine();
  const isUrl = looksLikeUrl(line);
  const settings = async (): Promise<ServerSettings> => {
    const target = await api.parseCommand(line, folder);
    return usualSettings(suggestName(concealTarget(target).target), target);
  };
  const { value: typed } = useQuery(() => (line.trim() ? api.parseCommand(line, folder) : undefined), [line, folder]);
  const launch = (event: FormEvent): void => {
    event.preventDefault();
    attempt(launchAdded(settings().then(api.addServer)).then(() => useLine.setState({ line: '' })));
  };
  const configure = async (): Promise<void> =>
    openDialog({ kind: 'server', settings: line.trim() ? await settings() : undefined });

  return (
    <div className="welcome">
      <div className="stack">
        <img src="./icon.svg" alt="" width={40} height={40} />
        <h1>Launch an MCP server</h1>
        <p className="dim">
          Type or paste the command that starts it, or its URL. Tapline shows every byte from launch to exit, and keeps
          the capture.
        </p>
        <form className="labelled" onSubmit={launch}>
          <CommandBox line={line} folder={folder} onChange={(text) => useLine.setState({ line: text })}>
            <button className="button primary" disabled={!line.trim()}>
              Launch
            </button>
          </CommandBox>
          <p className="dim small">
            {isUrl ? (
              'The transport is found from the URL.'
            ) : (
              <>
                Starts in <code>{folder}</code>, without a shell.
              </>
            )}{' '}
            <button type="button" className="link" onClick={() => attempt(configure())}>
              {isUrl ? 'Headers, certificates and OAuth…' : 'Folder, variables and protocol…'}
            </button>
          </p>
        </form>
        <KeychainNote target={typed} />
        <div className="welcome-cards">
          <button onClick={launchDemo}>
            <strong className="line">
              <Play className="good" />
              Try the demo server
            </strong>
            <span className="dim">Four tools, and one planted fault for you to spot on the timeline.</span>
          </button>
          <button onClick={() => openDialog({ kind: 'import' })}>
            <strong className="line">
              <Import className="warning" />
              Import from a host
            </strong>
            <span className="dim">The servers that you have set up in Claude, Cursor, VS Code, Codex and others.</span>
          </button>
          <button onClick={() => openDialog({ kind: 'host-tap' })}>
            <strong className="line">
              <Cable className="accent" />
              Record a real host
            </strong>
            <span className="dim">
              See what Claude, Cursor or another host says to its server, and why it fails there.
            </span>
          </button>
          <button onClick={chooseCapture}>
            <strong className="line">
              <FolderOpen className="accent" />
              Open a capture
            </strong>
            <span className="dim">A .tapline file from a teammate or from CI. Opening one starts nothing.</span>
          </button>
        </div>
      </div>
    </div>
  );
}
