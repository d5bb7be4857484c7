import type { ReactNode } from 'react';
import { create } from 'zustand';
import { messageOf, oneLine } from '../../shared/format.ts';
import { checkedLink } from '../../shared/links.ts';
import { openLink } from '../actions.ts';
import { attempt } from '../store.ts';
import { CopyButton } from '../ui/copy-button.tsx';

const useTyped = create<Record<string, unknown>>(() => ({}));

/** An answer in the making survives a look at another server or question. It is never saved. */
export function useAnswerDraft<T>(key: string, initial: T): [T, (value: T) => void] {
  return [
    (useTyped((typed) => typed[key]) as T | undefined) ?? initial,
    (value) => useTyped.setState({ [key]: value }),
  ];
}

/** An action with nothing to run is disabled. */
type Action = [label: string, run: (() => void) | undefined];

export function AskCard({
  actions,
  primary,
  children,
}: {
  actions: Action[];
  primary?: Action;
  children: ReactNode;
}): ReactNode {
  return (
    <>
      <div className="body stack" tabIndex={0}>
        {children}
      </div>
      <div className="ask-actions line">
        {primary && (
          <button className="button primary" disabled={!primary[1]} onClick={primary[1]}>
            {primary[0]}
          </button>
        )}
        {actions.map(([label, run]) => (
          <button key={label} className="button" disabled={!run} onClick={run}>
            {label}
          </button>
        ))}
      </div>
    </>
  );
}

/** The whole link, with its host stressed, before anything is opened. */
export function LinkToOpen({ url, label }: { url: string; label: string }): ReactNode {
  let link: URL;
  try {
    link = new URL(checkedLink(url));
  } catch (error) {
    return <p className="error prose">{oneLine(messageOf(error), 500)}</p>;
  }
  return (
    <>
      <pre className="field dim" role="group" aria-label="Link">
        {`${link.protocol}//`}
        {link.username && `${link.username}@`}
        <strong className="accent">{link.host}</strong>
        {link.pathname + link.search + link.hash}
      </pre>
      <div className="line">
        <button className="button primary" onClick={() => attempt(openLink(url))}>
          {label}
        </button>
        <CopyButton label="Copy the link" showsLabel getText={() => url} />
      </div>
    </>
  );
}
