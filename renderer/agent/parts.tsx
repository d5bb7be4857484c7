/** What the Agent tab and a sampling request's card both show. */
import './agent.css';
import type { ReactNode } from 'react';
import type { Wait } from '../../shared/api/agent.ts';
import { escapeControls } from '../../shared/format.ts';
import { JsonText } from '../ui/json-text.tsx';
import { Note } from '../ui/note.tsx';
import { useNow } from '../ui/use-now.ts';

const COLOURED_LENGTH = 4000;

/** Never cut, since they are what the user approves. */
export function Arguments({ json }: { json: string }): ReactNode {
  return (
    <pre className="field agent-text" role="group" aria-label="Arguments">
      {json.length > COLOURED_LENGTH ? escapeControls(json) : <JsonText json={json} length={COLOURED_LENGTH} />}
    </pre>
  );
}

export function Omissions({ omissions }: { omissions: string[] }): ReactNode {
  return omissions.map((text) => (
    <p key={text} className="warning small">
      {text}
    </p>
  ));
}

export function Problem({ title, text }: { title: string; text: string }): ReactNode {
  return (
    <Note note={{ severity: 'error', title }}>
      <p className="prose">{escapeControls(text)}</p>
    </Note>
  );
}

export function Waits({ waits, isLive }: { waits: Wait[]; isLive: boolean }): ReactNode {
  const now = useNow(isLive && waits.length > 0);
  return waits.map(({ reason, until }, index) => {
    const isLast = index === waits.length - 1;
    const title =
      isLive && isLast && until > now
        ? `Trying again in ${Math.ceil((until - now) / 1000)} s`
        : `Try ${index + 1} failed`;
    return <Note key={index} note={{ severity: 'warning', title, text: reason }} />;
  });
}
