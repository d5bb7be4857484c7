/** The command that does what the Replay tab is set to. */
import type { ReplayStatus } from '../../shared/api/replay.ts';
import type { Setup } from './setup.ts';

interface Replay extends Pick<Setup, 'ignored' | 'protocol' | 'pace' | 'filter' | 'without' | 'allowed'> {
  path: string;
  server: string;
  /** The tools among the matching steps that may write. */
  writers: string[];
}

/** `lacks` says where the command differs, since it can neither leave out one step nor allow one tool. */
export function commandOf({ isDiff, capture }: ReplayStatus, replay: Replay): { words: string[]; lacks: string[] } {
  const { path, server, ignored, protocol, pace, filter, without, allowed, writers } = replay;
  const ignoring = ignored.flatMap((rule) => ['--ignore', rule]);
  if (isDiff) return { words: ['tapline', 'diff', path, capture, ...ignoring], lacks: [] };
  const isAnyAllowed = writers.some((name) => allowed.includes(name));
  // The flag allows every tool and step, so it would go beyond a consent to some.
  const allowsWrites = isAnyAllowed && without.length === 0 && writers.every((name) => allowed.includes(name));
  return {
    words: [
      'tapline',
      'replay',
      path,
      '--server',
      server,
      ...ignoring,
      ...(protocol === 'auto' ? [] : ['--protocol', protocol]),
      ...(pace === 'full' ? [] : ['--pace', pace]),
      ...(filter ? ['--filter', filter] : []),
      ...(allowsWrites ? ['--allow-writes'] : []),
    ],
    lacks: [
      ...(without.length > 0 ? ['It also has the steps that you unticked: use --filter to leave them out.'] : []),
      ...(isAnyAllowed && !allowsWrites
        ? ['It calls no tool that may write: --allow-writes would allow them all.']
        : []),
    ],
  };
}
