/** A probe in the window. It uses the server's own connection, so that its calls are on that timeline. */
import type { ProbeRequest } from '../../../shared/api/probe.ts';
import type { Connection } from '../client/connection.ts';
import type { ManagedServer } from '../servers/managed-server.ts';
import { keepUndisturbed, refuseIfDisturbed } from '../servers/undisturbed.ts';
import type { Workspace } from '../workspace.ts';
import { Over } from './caller.ts';
import { declined, Prober } from './prober.ts';

export interface WindowProbe {
  prober: Prober;
  capture: string | undefined;
}

const RESTART = 'The probe needs a fresh server.';

export async function startWindowProbe(
  server: ManagedServer,
  request: ProbeRequest,
  workspace: Workspace,
): Promise<WindowProbe> {
  refuseIfDisturbed(server);
  if (!server.isRunning) await server.start();
  const { connection } = await server.connected();
  refuseIfDisturbed(server);
  const { masker } = server.record;
  // Consent was given for the server as it was set up then.
  const isWanted = (): boolean => !server.entry.state.startsWith('stop') && server.record.masker === masker;
  const restart = async (): Promise<Connection> => {
    if (!isWanted()) throw new Over('stopped');
    await server.start(RESTART);
    const live = await server.connected().catch(() => {
      throw isWanted() ? new Error(`${server.name} did not come back. The timeline says why.`) : new Over('stopped');
    });
    return live.connection;
  };
  const prober = new Prober(connection, request, {
    background: workspace.background,
    masker,
    restart,
    progressed: () => workspace.progressed('probe'),
  });
  server.asks.answerFirst = declined;
  const leave = keepUndisturbed(server, 'probe', (why) => prober.stop(why));
  const stop = (): void => prober.stop();
  workspace.beforeQuit.add(stop);
  const leaveRunning = async (): Promise<void> => {
    const isDown = prober.caller.needsRestart && server.entry.state !== 'starting';
    if (isDown && prober.status.state !== 'failed' && isWanted()) await server.start(RESTART);
  };
  const release = (): void => {
    server.asks.answerFirst = undefined;
    leave();
    workspace.beforeQuit.delete(stop);
  };
  // A start that fails shows on the timeline.
  prober
    .run()
    .finally(release)
    .then(leaveRunning)
    .catch(() => {});
  return { prober, capture: server.entry.capture };
}
