import { type RefObject, useEffect, useEffectEvent, useLayoutEffect, useState } from 'react';
import { useStore } from 'zustand';
import { appNote } from '../../shared/apps/reports.ts';
import type { CallOutcome, Note } from '../../shared/capture/view.ts';
import { messageOf } from '../../shared/format.ts';
import { api } from '../api.ts';
import { attempt } from '../store.ts';
import type { AppHost } from './app-host.ts';
import { type AppState, newAppStore } from './app-state.ts';
import { argumentsOfCall, endingOfCall } from './tool-call.ts';

export interface AppCall {
  server: string;
  tool: string;
  path: string;
  outcome: CallOutcome;
}

/** Runs a call's app in `stage` for as long as the component is mounted. */
export function useApp(call: AppCall, stage: RefObject<HTMLElement | null>): [AppState, AppHost | undefined] {
  const { server, tool, path, outcome } = call;
  const row = outcome.row.id;
  const [store] = useState(newAppStore);
  const [host, setHost] = useState<AppHost>();

  // A layout effect ends while the frame is still in the page, so the app can be told.
  useLayoutEffect(() => {
    let isGone = false;
    let opened: AppHost | undefined;
    const fail = (note: Note): void => store.setState({ phase: 'closed', notes: [note] });
    const open = async (): Promise<void> => {
      const [code, args] = await Promise.all([import('./app-host.ts'), argumentsOfCall(path, row)]);
      if (isGone) return;
      const app = await api.openApp(server, tool, location.port);
      if ('problem' in app) return fail(app.problem);
      if (isGone) return api.closeApp(app.id);
      opened = new code.AppHost(app, stage.current!, store);
      await opened.start(args);
      setHost(opened);
    };
    open().catch((error: unknown) => fail(appNote('error', 'The app could not be opened', messageOf(error))));
    return () => {
      isGone = true;
      void opened?.close();
    };
  }, [server, tool, path, row, stage, store]);

  const hasEnded = outcome.requestId === undefined;
  const tell = useEffectEvent(async (to: AppHost) => to.endCall(await endingOfCall(path, outcome)));
  useEffect(() => {
    if (host && hasEnded) attempt(tell(host));
  }, [host, hasEnded]);
  return [useStore(store), host];
}
