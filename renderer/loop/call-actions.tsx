/** Saves or copies the call that a tool's form holds. */
import { Check, ChevronDown } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { MODERN_REVISION } from '../../shared/protocol/revisions.ts';
import { argumentsOf } from '../../shared/schema/form.ts';
import { asCommand, asPython, asTypeScript, type CallToCopy } from '../../shared/servers/snippets.ts';
import { api } from '../api.ts';
import { currentDraft } from '../catalog/drafts.ts';
import { useOffered } from '../palette/offered.ts';
import { type Session, speaksSse } from '../session/session.ts';
import { attempt, openDialog } from '../store.ts';
import { Menu, type MenuAction } from '../ui/menu.tsx';

export function CallActions({ session, tool }: { session: Session; tool: string }): ReactNode {
  const { path, overview } = session;
  const { id, settings } = session.server!;
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setCopied, 1500, false);
    return () => clearTimeout(timer);
  }, [isCopied]);

  const typedArguments = async (): Promise<string> => {
    const { json, problem } = argumentsOf(currentDraft(session, tool));
    if (json === undefined) throw new Error(problem);
    return api.mask(id, json);
  };
  const snippet = async (write: (call: CallToCopy) => string): Promise<string> =>
    write({
      settings,
      tool,
      args: await typedArguments(),
      isModern: overview.identity?.protocolVersion === MODERN_REVISION,
      isSse: speaksSse(overview),
    });
  const curl = async (): Promise<string> => {
    const last = await api.lastCall(path, 'tools/call', tool);
    if (!last) throw new Error('Run the tool first: curl repeats its exact request, headers included.');
    return api.curl(path, last.row.id);
  };
  const copying = (label: string, getText: () => Promise<string>): MenuAction => [
    label,
    () => attempt(getText().then((text) => navigator.clipboard.writeText(text).then(() => setCopied(true)))),
  ];
  const copies = [
    copying('tapline command', () => snippet(asCommand)),
    ...(settings.target.transport === 'http' ? [copying('curl, of the last run', curl)] : []),
    copying('TypeScript', () => snippet(asTypeScript)),
    copying('Python', () => snippet(asPython)),
  ];
  const save = async (): Promise<void> => openDialog({ kind: 'save-call', id, tool, json: await typedArguments() });
  useOffered([
    ['Save call', () => attempt(save())],
    ...copies.map(([label, run]): MenuAction => [`Copy as ${label}`, run]),
  ]);
  return (
    <div className="call-actions line">
      <button className="button" onClick={() => attempt(save())}>
        Save call
      </button>
      <Menu actions={copies}>
        <button className="button">Copy as {isCopied ? <Check className="good" /> : <ChevronDown />}</button>
      </Menu>
    </div>
  );
}
