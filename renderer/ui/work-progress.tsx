/** Long work, wherever it shows: what it is doing, how far it is, and Cancel. */
import './work-progress.css';
import { type ReactNode, useEffect } from 'react';
import type { Work, WorkKind } from '../../shared/api/work.ts';
import { oneLine } from '../../shared/format.ts';
import { api } from '../api.ts';
import { attempt, useStore } from '../store.ts';

export const useWork = (kind: WorkKind, path: string): Work | undefined =>
  useStore(({ work }) => work?.find((one) => one.kind === kind && one.path === path));

export const cancel = ({ kind, path }: Pick<Work, 'kind' | 'path'>): void => attempt(api.cancelWork(kind, path));

/** For a dialog, whose work ends when it is closed. */
export function useOwnWork(kind: WorkKind, path: string): Work | undefined {
  useEffect(() => () => cancel({ kind, path }), [kind, path]);
  return useWork(kind, path);
}

/** Without `onCancel` where a Cancel button stands near it already. */
export function ProgressLine({
  stage,
  fraction,
  onCancel,
}: Pick<Work, 'stage' | 'fraction'> & { onCancel?(): void }): ReactNode {
  return (
    <div className="line work">
      <span className="dim clipped">{stage}…</span>
      <progress className="grow" aria-label={stage} value={fraction} />
      {fraction !== undefined && <span className="dim">{Math.min(100, Math.floor(fraction * 100))}%</span>}
      {onCancel && (
        <button type="button" className="button" onClick={onCancel}>
          Cancel
        </button>
      )}
    </div>
  );
}

export function WorkProgress({ work }: { work?: Work }): ReactNode {
  return work && <ProgressLine {...work} onCancel={() => cancel(work)} />;
}

/** An import begins from a menu, a drop or the command line, and so has no place of its own. */
export function ImportProgress(): ReactNode {
  const work = useStore((store) => store.work?.find(({ kind }) => kind === 'import'));
  if (!work) return undefined;
  return (
    <section className="import-progress labelled" aria-label="Import">
      <h2 className="clipped" title={work.path}>
        Importing {oneLine(work.path.split(/[\\/]/).at(-1)!, 100)}
      </h2>
      <WorkProgress work={work} />
    </section>
  );
}
