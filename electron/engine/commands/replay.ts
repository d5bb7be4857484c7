import * as z from 'zod/mini';
import { PACES, type ReplayCommands, type ReplayStatus } from '../../../shared/api/replay.ts';
import { REVISIONS } from '../../../shared/protocol/revisions.ts';
import { readHeader } from '../capture/header.ts';
import { newCapturePath } from '../capture/library.ts';
import { replaceKeeping } from '../capture/move-aside.ts';
import type { Workspace } from '../workspace.ts';
import { type Handlers, index, text } from './handlers.ts';

const texts = z.array(text);

export function replayCommands(workspace: Workspace): Handlers<ReplayCommands> {
  const { background, library, servers, replays } = workspace;
  const diffs = new Map<string, ReplayStatus>();
  const statusOf = (path: string): ReplayStatus | undefined => replays.get(path)?.status ?? diffs.get(path);
  const nameOf = (path: string): string => library.get(workspace.checkedCapture(path))!.name;
  const progressed = (): void => workspace.progressed('replay');
  const recorded = (capture: string): void => {
    library.update(capture);
    workspace.changed();
  };
  const clear = async (path: string): Promise<void> => {
    await replays.get(path)?.stop();
    replays.delete(path);
    diffs.delete(path);
    await background.worker.clearReplay(path);
    progressed();
  };
  const beginning = new Set<string>();
  /** A second press, while the first is being prepared, begins nothing. */
  const begin = async (path: string, prepare: () => Promise<void>): Promise<void> => {
    if (beginning.has(workspace.checkedCapture(path))) return;
    beginning.add(path);
    try {
      await clear(path);
      await prepare();
    } finally {
      beginning.delete(path);
      progressed();
    }
  };
  /** A run whose capture was deleted can show nothing more. */
  const current = async (path: string): Promise<string> => {
    const status = statusOf(workspace.checkedCapture(path));
    if (status && !library.has(status.capture)) await clear(path);
    return path;
  };
  const accept = async (path: string): Promise<{ path: string; kept: string }> => {
    const status = replays.get(path)?.status;
    if (status?.state !== 'done') throw new Error('Only a replay that ran to its end can be accepted.');
    const problem = await background.worker.baselineProblem(path);
    if (problem) throw new Error(`${problem} Choose and allow them, or trim the capture first.`);
    await clear(path);
    // History points into Tapline's own captures, so those are never replaced.
    if (!library.get(path)!.external) {
      await workspace.renameCapture(status.capture, `${nameOf(path).replace(/ baseline$/, '')} baseline`);
      return { path: status.capture, kept: path };
    }
    readHeader(path);
    await background.worker.close(path);
    const kept = await replaceKeeping(path, status.capture);
    recorded(path);
    workspace.emit({ type: 'capture', path });
    return { path, kept };
  };
  return {
    replayStatus: [z.tuple([text]), async (path) => statusOf(await current(path)) ?? null],
    replaySteps: [
      z.tuple([
        text,
        z.object({ filter: text, onlyChanged: z.boolean(), ignored: texts }),
        index,
        index.check(z.lte(1000)),
      ]),
      async (path, ...args) => background.worker.replaySteps(await current(path), ...args),
    ],
    replayStep: [
      z.tuple([text, index, texts]),
      async (path, ...args) => background.worker.replayStep(await current(path), ...args),
    ],
    startReplay: [
      z.tuple([
        text,
        z.object({
          server: text,
          protocol: z.enum(['auto', ...REVISIONS]),
          pace: z.enum(PACES),
          filter: text,
          without: z.array(index),
          allowed: texts,
        }),
      ]),
      (path, request) =>
        begin(path, async () => {
          const name = `${nameOf(path)} replay`;
          const server = servers.get(request.server);
          server.checkStartable();
          const { WindowReplay } = await import('../replay/window-replay.ts');
          const capture = newCapturePath(name);
          const plan = await background.worker.planReplay(path, capture, request);
          const host = { background, fromTerminal: workspace.options.fromTerminal, progressed, recorded };
          replays.set(path, new WindowReplay(path, { name, capture, plan }, server, request, host));
        }),
    ],
    steerReplay: [
      z.tuple([text, z.enum(['next', 'continue', 'stop', 'clear'])]),
      (path, action) => {
        if (action === 'clear') return clear(path);
        return action === 'stop' ? replays.get(path)?.stop() : replays.get(path)?.advance(action === 'continue');
      },
    ],
    diffCaptures: [
      z.tuple([text, text]),
      (path, other) =>
        begin(path, async () => {
          await background.worker.diffCaptures(path, workspace.checkedCapture(other));
          diffs.set(path, { state: 'done', capture: other, isDiff: true, done: 0, total: 0 });
        }),
    ],
    acceptReplay: [z.tuple([text]), accept],
    replayReport: [
      z.tuple([text, texts]),
      (path, ignored) => background.worker.replayReport(path, nameOf(path), ignored),
    ],
  };
}
