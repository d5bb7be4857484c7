import './mocks.css';
import { CircleStop } from 'lucide-react';
import type { ReactNode } from 'react';
import type { MockEntry } from '../../shared/api/mocks.ts';
import { escapeControls, formatCount, oneLine, plural } from '../../shared/format.ts';
import { api } from '../api.ts';
import { attempt, openDialog, useStore } from '../store.ts';
import { CopyButton } from '../ui/copy-button.tsx';
import { IconButton } from '../ui/icon-button.tsx';

function Tally({ mock: { answers, misses, latestMisses } }: { mock: MockEntry }): ReactNode {
  if (misses === 0) return <p className="dim">{plural(answers, 'answer')} · no misses</p>;
  return (
    <details open>
      <summary className="dim">
        {plural(answers, 'answer')} ·{' '}
        <span className="warning">{misses === 1 ? '1 miss' : `${formatCount(misses)} misses`}</span>
      </summary>
      <ul className="mock-misses" aria-label="Latest misses" tabIndex={0}>
        {latestMisses.map(({ number, request, explanation }) => (
          <li key={number}>
            <b>{escapeControls(request)}</b>
            <p className="dim">{escapeControls(explanation)}</p>
          </li>
        ))}
      </ul>
    </details>
  );
}

function MockItem({ mock }: { mock: MockEntry }): ReactNode {
  const { capture, url, failure } = mock;
  const name = oneLine(mock.name, 80);
  return (
    <li className="mock">
      <div className="line">
        <button
          className="sidebar-item line grow"
          title={capture}
          onClick={() => openDialog({ kind: 'mock', path: capture })}
        >
          <i className={`dot ${failure ? 'failed' : url ? 'ready' : 'starting'}`} />
          <span className="grow clipped">{name}</span>
        </button>
        {url && <CopyButton label={`Copy the address of ${name}`} getText={() => url} />}
        <IconButton label={`Stop the mock of ${name}`} onClick={() => attempt(api.stopMock(capture))}>
          <CircleStop />
        </IconButton>
      </div>
      <div className="mock-facts">
        <p className={failure ? 'error' : 'dim'}>{failure ?? url ?? 'Reading the capture…'}</p>
        {url && <Tally mock={mock} />}
      </div>
    </li>
  );
}

export function MockList(): ReactNode {
  const mocks = useStore(({ app }) => app.mocks);
  if (mocks.length === 0) return undefined;
  return (
    <>
      <h2 className="sidebar-heading heading">Mocks</h2>
      <ul aria-label="Mocks">
        {mocks.map((mock) => (
          <MockItem key={mock.capture} mock={mock} />
        ))}
      </ul>
    </>
  );
}
