/** Sends any method, or any bytes at all. */
import { type ReactNode, useId } from 'react';
import { binaryOf } from '../../shared/bytes.ts';
import { syntaxProblem } from '../../shared/json/value.ts';
import { methodsOf } from '../../shared/protocol/methods.ts';
import { textsOf } from '../../shared/schema/form.ts';
import { api } from '../api.ts';
import { COMPOSER, useFormDraft } from '../catalog/drafts.ts';
import { EditorFrame } from '../catalog/editor-frame.tsx';
import { ResultPane } from '../catalog/result-pane.tsx';
import type { Session } from '../session/session.ts';
import { attempt, setPlace, usePlace } from '../store.ts';
import { CodeEditor } from '../ui/code-editor.tsx';
import { useQuery } from '../use-query.ts';

const MODES = {
  Method:
    'Params as JSON, or nothing. Ctrl+Space completes them. Tapline adds the id, and the _meta that the protocol needs.',
  Text: 'Sent exactly as typed: as a line on stdio, or as the body of a POST.',
  Hex: 'Bytes as pairs of hex digits, such as 7b 7d.',
};
type Mode = keyof typeof MODES;

function base64Of(mode: Mode, text: string): string {
  const bytes =
    mode === 'Hex'
      ? (text.match(/[\da-f]{2}/gi) ?? []).map((pair) => Number.parseInt(pair, 16))
      : new TextEncoder().encode(text);
  return btoa(binaryOf(Uint8Array.from(bytes)));
}

function problemOf(mode: Mode, method: string, text: string): string | undefined {
  if (mode === 'Hex') return /^(?:\s*[\da-f]{2})*\s*$/i.test(text) ? undefined : 'This is not pairs of hex digits.';
  if (mode === 'Text') return undefined;
  const problem = text.trim() && syntaxProblem(text);
  if (problem) return `The params are not JSON: ${problem}. To send them anyway, use Text.`;
  return method ? undefined : 'Choose or type a method.';
}

export function ComposeView({ session }: { session: Session }): ReactNode {
  const { path, server, overview } = session;
  const listId = useId();
  const [draft, setDraft] = useFormDraft(session, COMPOSER);
  const typed = (name: string): string | undefined => textsOf(draft)[name];
  const type = (name: string, text: string): void =>
    setDraft({
      ...draft,
      entries: [...draft.entries.filter((entry) => entry.name !== name), { name, as: 'string', text }],
    });
  const mode = (typed('mode') ?? 'Method') as Mode;
  const method = typed('method') ?? '';
  const text = typed(mode) ?? '';
  const problem = problemOf(mode, method, text);
  const { value: schemas } = useQuery(() => api.protocolSchemas(), []);
  const { composed } = usePlace();
  const sentAt = composed?.capture === path ? composed.t : undefined;

  const send = async (): Promise<void> => {
    const t = await (mode === 'Method'
      ? api.send(server!.id, { method, params: text.trim() || undefined })
      : api.sendBytes(server!.id, base64Of(mode, text)));
    setPlace({ composed: { capture: path, t } });
  };
  const bar = (
    <>
      {mode === 'Method' ? (
        <input
          className="field mono grow"
          list={listId}
          aria-label="Method name"
          placeholder="A method, such as tools/list"
          spellCheck={false}
          value={method}
          onChange={({ target }) => type('method', target.value.trim())}
        />
      ) : (
        <h2 className="grow">Raw bytes</h2>
      )}
      <datalist id={listId}>
        {methodsOf(overview.identity?.protocolVersion).map((name) => (
          <option key={name}>{name}</option>
        ))}
      </datalist>
      {Object.keys(MODES).map((name) => (
        <button key={name} className="pill" aria-pressed={name === mode} onClick={() => type('mode', name)}>
          {name}
        </button>
      ))}
    </>
  );
  const result = (
    <ResultPane
      session={session}
      method={method}
      subject={sentAt}
      emptyText="The reply to what you send appears here."
    />
  );
  return (
    <EditorFrame
      session={session}
      bar={bar}
      send={{ name: 'Send', isReady: problem === undefined, run: () => attempt(send()) }}
      result={result}
    >
      <p className="bar dim small">{MODES[mode]}</p>
      <CodeEditor
        key={mode}
        label="Message"
        language={mode === 'Hex' ? 'plaintext' : 'json'}
        schema={(mode === 'Method' && schemas?.[method]) || '{}'}
        value={text}
        onChange={(value) => type(mode, value)}
      />
      {problem && (text || method) && (
        <p className="json-preview error" role="status">
          {problem}
        </p>
      )}
    </EditorFrame>
  );
}
