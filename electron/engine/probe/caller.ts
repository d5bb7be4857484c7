/** Sends a probe's calls one at a time, says how each ended, and keeps a server there to send them to. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { ProbeRequest, ProbeStatus } from '../../../shared/api/probe.ts';
import type { Case } from '../../../shared/probe/cases.ts';
import { callParams, isReadOnlyTool } from '../../../shared/protocol/calls.ts';
import type { Masker } from '../../../shared/secrets/masker.ts';
import type { Background } from '../background.ts';
import { Call } from '../client/call.ts';
import type { Connection } from '../client/connection.ts';
import type { Reply } from '../client/peer.ts';
import { Failure } from '../failure.ts';
import { aborted, within } from '../waiting.ts';
import type { Subject } from './subject.ts';

export interface ProbeHost {
  background: Background;
  masker: Masker;
  /** Ends the server if it still runs, and gives a new connection that has listed its tools. */
  restart(): Promise<Connection>;
  progressed(): void;
}

export interface Sent extends Case {
  subject: Subject;
  /** On the capture's clock, and on the process's. */
  t: number;
  at: number;
}

/** `recent` holds the last calls that this run of the server got, the latest first. */
export type Crash = { kind: 'crash'; failure: Failure; recent: Sent[]; at: number; isAfterReply: boolean };
export type Silence = {
  kind: 'silence';
  ms: number;
  isWedged: boolean;
  hasProgressed: boolean;
  recent: Sent[];
  at: number;
};
export type Ending =
  | { kind: 'reply'; reply: Reply; ms: number }
  | { kind: 'broken'; failure: Failure }
  | { kind: 'refused' }
  | Crash
  | Silence;
export type Outcome = Ending & { sent: Sent };

/** Ends the probe, wherever it is. */
export class Over extends Error {
  constructor(readonly state: ProbeStatus['state']) {
    super(state);
  }
}

const MAX_RECENT = 600;
const SIGN_OF_LIFE_MS = 1500;
const SECOND_ASK_MS = 200;
/** A server at a URL is started again by someone else, if at all. */
const RECONNECT = { tries: 6, pauseMs: 500 };

const hasSurrogate = ({ changes }: Case): boolean => changes.some(({ kind }) => kind === 'surrogate');

export class Caller {
  /** The server is dead, stuck, or still busy with a call that was given up. */
  needsRestart = false;
  private recent: Sent[] = [];
  /** Some parsers, such as that of Python's SDK, drop the whole request. That is no fault of a tool. */
  private dropsSurrogates = false;

  constructor(
    public connection: Connection,
    private readonly host: ProbeHost,
    private readonly request: ProbeRequest,
    private readonly status: ProbeStatus,
    private readonly signal: AbortSignal,
  ) {}

  /** Why the tool may not be called, as the server lists it now. */
  objectionTo(name: string): string | undefined {
    const tool = this.connection.tools.find(name);
    if (!tool) return 'it is not listed';
    return isReadOnlyTool(tool) || this.request.allowed.includes(name) ? undefined : 'it is not marked read-only';
  }

  async send(subject: Subject, { args, changes }: Case, patienceMs: number): Promise<Outcome> {
    this.signal.throwIfAborted();
    if (this.status.calls >= this.request.calls) throw new Over('out of calls');
    if (this.needsRestart) await this.restart();
    const sent: Sent = { subject, args, changes, t: 0, at: performance.now() };
    if (this.connection.closed.aborted) return { ...this.crash(this.connection.closed.reason as Failure, true), sent };
    const objection = this.objectionTo(subject.name);
    if (objection) {
      subject.drop(`${objection} any more`);
      return { kind: 'refused', sent };
    }
    if (this.dropsSurrogates && hasSurrogate(sent)) return { ...this.unread(sent), sent };
    this.recent = [sent, ...this.recent.slice(0, MAX_RECENT)];
    this.status.calls++;
    subject.tally.calls++;
    this.host.progressed();
    return { ...(await this.carry(sent, patienceMs)), sent };
  }

  /** Waits for what the last calls may still set off. */
  async settle(ms: number): Promise<Crash | Silence | undefined> {
    if (this.needsRestart) return undefined;
    await this.unlessOver(
      within(
        ms,
        aborted(this.connection.closed).catch(() => {}),
      ),
    );
    const life = await this.signOfLife();
    if (life === 'alive') return undefined;
    return life === 'stuck' ? this.silence(SIGN_OF_LIFE_MS, true, false) : this.crash(life, true);
  }

  private unlessOver<T>(work: Promise<T>): Promise<T> {
    // A signal of its own, so that the probe's does not gather a listener for each call.
    return Promise.race([work, aborted(AbortSignal.any([this.signal]))]);
  }

  private async carry(sent: Sent, patienceMs: number): Promise<Ending> {
    const givingUp = new AbortController();
    let hasProgressed = false;
    const onProgress = (): void => void (hasProgressed = true);
    const call = new Call(this.connection, 'tools/call', callParams(sent.subject.name, sent.args), {
      task: 'required',
      signal: givingUp.signal,
      onProgress,
      onTask: onProgress,
      onSent: (_, t) => (sent.t = t),
    });
    const ended = call.run().catch((error: unknown) => (error instanceof Failure ? error : Promise.reject(error)));
    const end = await this.unlessOver(within(patienceMs, ended)).finally(() => givingUp.abort());
    const ms = performance.now() - sent.at;
    if (end && !(end instanceof Failure)) return { kind: 'reply', reply: end, ms };
    if (end?.stage === 'auth') throw end;
    const life = await this.signOfLife();
    if (life instanceof Failure) {
      // It was refused a connection, so this call never arrived.
      if (end?.stage === 'connect') this.recent.shift();
      return this.crash(life, end?.stage === 'connect');
    }
    if (!end && life === 'alive' && !hasProgressed && hasSurrogate(sent)) {
      this.recent.shift();
      return this.unread(sent);
    }
    if (!end || / timed out: /.test(end.message))
      return this.silence(end ? ms : patienceMs, life === 'stuck', hasProgressed);
    const isBroken = end.status === undefined ? /^(?:http|timeout|limit)$/.test(end.stage) : end.status >= 500;
    return isBroken ? { kind: 'broken', failure: end } : { kind: 'refused' };
  }

  private unread({ subject }: Sent): Ending {
    this.dropsSurrogates = true;
    subject.skip('only the text with an unpaired surrogate, since the server left such a request unanswered');
    return { kind: 'refused' };
  }

  /** Any reply will do, an error too. */
  private async signOfLife(): Promise<'alive' | 'stuck' | Failure> {
    const { connection } = this;
    const ask = (method: string): Promise<Failure | undefined> =>
      this.unlessOver(
        connection.request(method, undefined, { timeoutMs: SIGN_OF_LIFE_MS, isAttempt: true }).then(
          () => undefined,
          (error: Failure) => error,
        ),
      );
    const first = ask(connection.agreement.era === 'modern' ? 'server/discover' : 'ping');
    // Some servers ignore a method that they do not know, but this one has listed its tools before.
    const isPrompt = await within(
      SECOND_ASK_MS,
      first.then(() => true),
    );
    const asked = isPrompt ? [first] : [first, ask('tools/list')];
    const earliest = await Promise.race(asked);
    const failure = earliest?.stage === 'timeout' ? await asked.at(-1) : earliest;
    if (connection.closed.aborted) return connection.closed.reason as Failure;
    if (!failure || failure.stage === 'session' || failure.status! < 502) return 'alive';
    return failure.stage === 'timeout' ? 'stuck' : failure;
  }

  private crash(failure: Failure, isAfterReply: boolean): Crash {
    // The user stopped or restarted the server.
    if (failure.stage === 'cancelled') throw new Over('stopped');
    if (this.recent.length === 0) throw failure;
    this.needsRestart = true;
    return { kind: 'crash', failure, recent: this.recent, at: performance.now(), isAfterReply };
  }

  private silence(ms: number, isWedged: boolean, hasProgressed: boolean): Silence {
    this.needsRestart = isWedged || hasProgressed;
    return { kind: 'silence', ms, isWedged, hasProgressed, recent: this.recent, at: performance.now() };
  }

  private async restart(): Promise<void> {
    for (let tries = this.connection.isHttp ? RECONNECT.tries : 1; this.needsRestart; tries--) {
      try {
        this.connection = await this.unlessOver(this.host.restart());
        this.needsRestart = false;
      } catch (error) {
        if (tries === 1 || error instanceof Over) throw error;
        await this.unlessOver(sleep(RECONNECT.pauseMs));
      }
    }
    this.recent = [];
    this.status.restarts++;
  }
}
