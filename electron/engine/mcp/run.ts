/** A server from one start to its stop, with the capture of that. */
import path from 'node:path';
import { CAPTURE_EXTENSION } from '../../../shared/capture/record.ts';
import { JsonSpan } from '../../../shared/json/span.ts';
import type { Ask, AskAnswer } from '../../../shared/protocol/asks.ts';
import type { ListName } from '../../../shared/protocol/catalog.ts';
import { concealTarget, revealTarget } from '../../../shared/secrets/conceal.ts';
import type { Masker } from '../../../shared/secrets/masker.ts';
import type { Target } from '../../../shared/servers/settings.ts';
import type { ResolvedTarget } from '../arguments.ts';
import type { LoginStore } from '../auth/login.ts';
import { CaptureFile } from '../capture/capture-file.ts';
import { Excerpt } from '../capture/excerpt.ts';
import { newCapturePath } from '../capture/library.ts';
import { Recorder } from '../capture/recorder.ts';
import { maskerFor } from '../capture/target-masker.ts';
import { Connection, type ConnectionOptions } from '../client/connection.ts';
import { fetchList } from '../client/lists.ts';
import { Failure, reasonOf, UsageError } from '../failure.ts';
import { withSecretsOf } from '../servers/unmask.ts';
import { diagnosisOf } from './diagnosis.ts';
import type { Front } from './front.ts';

/** Masked, and as the server wrote them. */
export interface Listed {
  entries: JsonSpan[];
  problem?: string;
}

export const captureName = (file: string): string => path.basename(file, CAPTURE_EXTENSION);

export class Run {
  readonly file: CaptureFile;
  readonly recorder: Recorder;
  readonly masker: Masker;
  readonly lists = new Map<ListName, Listed>();
  /** Each hears the server's questions, masked, and how they were answered. */
  readonly hearers = new Set<(ask: Ask, answer: AskAnswer) => void>();
  private readonly excerpt = new Excerpt();
  private readonly target: Target;
  private readonly options: ConnectionOptions;
  private latest: Connection | undefined;
  private stopping: Promise<void> | undefined;

  /** A login outlives a run, and so must the masks of its tokens: hence `earlier`. */
  constructor(
    resolved: ResolvedTarget,
    private readonly front: Front,
    logins: LoginStore,
    earlier?: Run,
  ) {
    const concealed = front.secretsOf(resolved);
    const settings = { ...resolved.settings, target: revealTarget(concealed) };
    const { name } = settings;
    this.target = concealTarget(resolved.settings.target).target;
    this.masker = earlier?.masker ?? maskerFor(concealed);
    const header = { name, server: resolved.savedId, target: this.target };
    try {
      this.file = new CaptureFile(newCapturePath(name), header, { stopped: () => {} });
    } catch (error) {
      throw new UsageError(
        `Tapline cannot record in its data folder: ${reasonOf(error)}. Ask the user to fix that, or to set TAPLINE_HOME.`,
      );
    }
    this.recorder = new Recorder(this.masker, this.file, undefined, this.excerpt);
    const asker = front.askerFor(settings);
    this.options = {
      settings,
      logins,
      recorder: this.recorder,
      // The PATH of a coding agent may hold an active virtual environment, so it comes first.
      fromTerminal: true,
      knownEra: resolved.knownEra,
      signInPatience: { ms: settings.timeoutSeconds * 1000 },
      ask: async (asked, signal) => {
        const ask = 'params' in asked ? { ...asked, params: this.masker.json(asked.params) } : asked;
        const answer = await asker(ask, signal);
        for (const hear of this.hearers) hear(ask, answer);
        return answer;
      },
    };
  }

  get capture(): string {
    return captureName(this.file.path);
  }

  get connection(): Connection {
    return this.latest!;
  }

  /** Why it is over, if it is. */
  get ending(): string | undefined {
    const closed = this.latest?.closed;
    if (closed?.aborted) return this.masker.text((closed.reason as Failure).message);
    return this.stopping && 'It was stopped.';
  }

  /** Ends the connection before, if there is one. */
  async connect(more?: Partial<ConnectionOptions>): Promise<Connection> {
    await this.latest?.close('Restarting.');
    if (this.stopping) throw new Failure('cancelled', 'The server was stopped.');
    const connection = (this.latest = new Connection({ ...this.options, ...more }));
    await connection.open();
    return connection;
  }

  async list(name: ListName): Promise<Listed> {
    const { pages, failure } = await fetchList(this.connection, name);
    this.connection.closed.throwIfAborted();
    const entries = pages.flatMap((page) => JsonSpan.of(this.masker.json(page.value().raw)).get(name)?.items ?? []);
    const listed = { entries, problem: failure && this.masker.text(failure.message) };
    this.lists.set(name, listed);
    return listed;
  }

  unmask(json: string): string {
    return withSecretsOf(concealTarget(this.options.settings.target), this.masker, json);
  }

  /** What went wrong, masked, with the fix that the rules give. */
  explain(error: unknown): string {
    if (!(error instanceof Failure)) return this.masker.text(reasonOf(error));
    if (error.stage === 'cancelled') {
      const sentences = new Set([this.masker.text(error.message), this.ending ?? '']);
      return `${[...sentences].join(' ').trim()} Call again if you still need it.`;
    }
    error.fix ??= this.front.adviceOn(this.target, this.excerpt.records);
    return diagnosisOf(error, this.masker, this.capture);
  }

  stop(reason: string): Promise<void> {
    const end = async (): Promise<void> => {
      await this.latest?.close(reason);
      await this.recorder.close();
    };
    return (this.stopping ??= end());
  }
}
