/** What a stdio tap writes down: the same records as a launch of Tapline's own. */
import type { ChildProcess } from 'node:child_process';
import type { Readable } from 'node:stream';
import type { EventName } from '../../../shared/capture/record.ts';
import type { JsonObject } from '../../../shared/json/value.ts';
import type { Message } from '../../../shared/protocol/message.ts';
import type { LinePiece } from '../../../shared/protocol/split-line.ts';
import { RecentMap } from '../../../shared/recent-map.ts';
import type { StdioTarget } from '../../../shared/servers/settings.ts';
import type { Wire } from '../breakpoints/caught.ts';
import type { Failure } from '../failure.ts';
import type { LaunchPlan } from '../process/launch-plan.ts';
import { describeLaunch, launchWarnings, startUpEvidence } from '../process/launch-report.ts';
import { describeExit } from '../process/spawn-server.ts';
import { describeEnding } from '../transports/ending.ts';
import type { LineReader } from '../transports/line-reader.ts';
import { type Pipe, pipeReader, RecentOutput } from '../transports/pipes.ts';
import type { Tape } from './tape.ts';

const CONN = 1;
const MAX_IN_FLIGHT = 1000;

export class StdioLog {
  private readonly output: RecentOutput;
  private readonly readers: LineReader[] = [];
  /** The host's open requests, by id. */
  private readonly inFlight = new RecentMap<string | undefined, Message>(MAX_IN_FLIGHT);
  private readonly answered = new RecentMap<string | undefined, Message | undefined>(MAX_IN_FLIGHT);
  private hasAnswered = false;
  private ending: 'closed' | 'signalled' | undefined;

  constructor(
    private readonly tape: Tape,
    private readonly target: StdioTarget,
  ) {
    this.output = new RecentOutput(tape.masker);
  }

  launched(plan: LaunchPlan, pid: number | undefined): void {
    this.tape.later((t) => {
      const { file, cwd } = plan;
      const data = { pid, file, cwd, ms: t, ...describeLaunch(this.target, plan) };
      this.tape.event(CONN, 'launch', `${file} in ${cwd}`, data, t);
      for (const warning of launchWarnings(this.target, plan)) this.tape.event(CONN, 'warning', warning, undefined, t);
    });
  }

  failed({ message, stage, evidence }: Failure): void {
    this.event('failure', message, { stage, evidence });
  }

  watch(stream: Readable, from: Pipe['from'], channel: Pipe['channel']): void {
    const { tape } = this;
    const pipe = { conn: CONN, from, channel };
    const reader = pipeReader(
      tape,
      pipe,
      (piece) => this.note(pipe, piece),
      (message) => tape.event(CONN, 'warning', message),
    );
    this.readers.push(reader);
    // The time is taken before the chunk is passed on, since the other side may then run first.
    stream.prependListener('data', (chunk: Buffer) => tape.later((t) => reader.push(chunk, t), chunk.length));
    stream.on('end', () => tape.later(() => reader.end()));
  }

  /** `cutOff` ends the server. */
  wire(cutOff: () => void): Wire {
    const { tape } = this;
    return {
      recorder: tape,
      record: (step) => tape.later((t) => step(CONN, t)),
      requestOf: (id) => {
        tape.catchUp();
        return this.inFlight.get(id) ?? this.answered.get(id);
      },
      onAction: (from, { type, id }, action) => {
        if (from === 'client' && type === 'request' && ['drop', 'answer', 'error'].includes(action))
          tape.later(() => void this.inFlight.delete(id));
      },
      disconnect: () => {
        this.ending = 'signalled';
        cutOff();
      },
    };
  }

  hostClosed(): void {
    this.ending ??= 'closed';
    this.event('close', "The host closed the server's stdin.");
  }

  hostSignalled(signal: NodeJS.Signals): void {
    this.ending = 'signalled';
    this.event('signal', `The host sent ${signal}.`, { signal, by: 'host' });
  }

  exited(child: ChildProcess, plan: LaunchPlan): void {
    this.tape.later((t) => {
      for (const reader of this.readers) reader.end();
      const { exitCode: code, signalCode: signal } = child;
      const { ending, hasAnswered, output } = this;
      const unexpected = !ending || (ending === 'closed' && code !== 0 && !hasAnswered);
      const inFlight = Array.from(this.inFlight.values(), ({ method }) => method);
      const message = describeEnding(describeExit(child), { unexpected, isPastHandshake: hasAnswered, inFlight });
      const startUp = hasAnswered ? [] : startUpEvidence(this.target, plan, output.stderr);
      const evidence = unexpected ? [...output.evidence, ...startUp] : [];
      const data = { code, signal, unexpected, inFlight, evidence };
      this.tape.event(CONN, 'exit', message, data, t);
    });
  }

  private event(name: EventName, text: string, data?: JsonObject): void {
    this.tape.later((t) => this.tape.event(CONN, name, text, data, t));
  }

  private note({ from, channel }: Pipe, { text, frame }: LinePiece): void {
    if (!frame && from === 'server') this.output.add(channel, text);
    for (const { type, id, method, body } of frame?.messages ?? []) {
      if (from === 'client') {
        if (type === 'request') this.inFlight.set(id, { type, method, body: { name: body.name, _meta: body._meta } });
        else if (method === 'notifications/cancelled') this.inFlight.delete(JSON.stringify(body.requestId));
      } else if (type === 'result' || type === 'error') {
        this.answered.set(id, this.inFlight.get(id));
        this.inFlight.delete(id);
        this.hasAnswered ||= type === 'result';
      }
    }
  }
}
