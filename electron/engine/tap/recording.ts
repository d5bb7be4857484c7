/** Opens a tap's capture, and makes it known to any window. */
import type { RuleSpec } from '../../../shared/api/breakpoints.ts';
import type { TapHeader } from '../../../shared/capture/record.ts';
import { concealTarget } from '../../../shared/secrets/conceal.ts';
import type { Masker } from '../../../shared/secrets/masker.ts';
import type { Target } from '../../../shared/servers/settings.ts';
import { Gate } from '../breakpoints/gate.ts';
import { serveGate } from '../breakpoints/link.ts';
import { CaptureFile } from '../capture/capture-file.ts';
import { newCapturePath } from '../capture/library.ts';
import type { Offload } from '../capture/recorder.ts';
import { reasonOf } from '../failure.ts';
import { Beacon } from './beacon.ts';
import { Tape } from './tape.ts';

export interface RecordingOptions {
  name: string;
  target: Target;
  tap: TapHeader;
  masker: Masker;
  /** Where an HTTP tap listens. */
  address?: string;
  /** Gives a new or empty file, in place of one in the data folder. */
  prepareFile?(): string;
  offload?: Offload;
  /** They stand for as long as the tap runs. */
  faults?: RuleSpec[];
  warn(text: string): void;
}

export interface Recording {
  tape: Tape;
  gate: Gate;
  /** Undefined when there is nowhere to record. */
  capture?: string;
  close(): Promise<void>;
}

export function startRecording(options: RecordingOptions): Recording {
  const { name, target, tap, masker, address, warn } = options;
  const gate = new Gate();
  for (const rule of options.faults ?? []) gate.handle({ do: 'add', rule });
  const beacon = new Beacon((window, token) => serveGate(gate, window, token));
  const stopped = (problem: string): void => {
    warn(problem);
    beacon.stopped(problem);
  };
  let file: CaptureFile | undefined;
  try {
    const header = masker.value({ name, target: concealTarget(target).target, tap });
    file = new CaptureFile(options.prepareFile?.() ?? newCapturePath(name), header, {
      grew: () => beacon.grew(),
      stopped,
    });
    beacon.light({ capture: file.path, name: header.name, host: tap.host, address, since: Date.now() });
  } catch (error) {
    const where = (error as NodeJS.ErrnoException).path;
    const reason = reasonOf(error).replace(/\.$/, '');
    warn(`${where ? `Could not write to ${where}: ` : ''}${reason}. Nothing is recorded.`);
  }
  const tape = new Tape(masker, file, options.offload);
  const atExit = (): void => {
    tape.catchUp();
    beacon.close();
  };
  process.on('exit', atExit);
  return {
    tape,
    gate,
    capture: file?.path,
    async close() {
      await tape.close();
      process.off('exit', atExit);
      beacon.close();
    },
  };
}
