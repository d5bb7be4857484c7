/** Chooses which handshake to try, from the settings and from what is known of the server. */
import { LEGACY_REVISIONS, MODERN_REVISION } from '../../../shared/protocol/revisions.ts';
import { Failure } from '../failure.ts';
import type { StdioOptions } from '../transports/stdio.ts';
import type { ConnectionOptions } from './connection.ts';
import type { Agreement, Handshake } from './handshake.ts';

type Relaunch = NonNullable<StdioOptions['after']>;

interface Server {
  launch(after?: Relaunch): Promise<Handshake>;
  close(reason: string): Promise<void>;
}

export class Negotiation {
  /** While true, an exit may be the probe's doing, and the server gets a second launch. */
  isProbing = false;

  constructor(
    private readonly options: Pick<ConnectionOptions, 'settings' | 'knownEra' | 'recordedClient'>,
    private readonly server: Server,
  ) {}

  async run(): Promise<Agreement> {
    const { settings, knownEra, recordedClient } = this.options;
    const handshake = await this.server.launch();
    if (settings.protocol === MODERN_REVISION) return handshake.modern();
    if (settings.protocol !== 'auto') return handshake.legacy(settings.protocol);
    const recorded = LEGACY_REVISIONS.find((revision) => revision === recordedClient?.revision);
    // A probe over HTTP costs one round trip and harms nothing, so only a replay skips it.
    if (settings.target.transport === 'http' && !recorded) return handshake.eitherOverHttp();
    if (recorded || (knownEra === 'legacy' && !recordedClient)) {
      return handshake.legacy(recorded).catch(async (error: unknown) => {
        if (!(error instanceof Failure && error.stage === 'handshake')) throw error;
        // It may have moved to the modern era since. If not, the first refusal is the one to tell.
        return handshake.modern().catch(() => Promise.reject(error));
      });
    }
    const outcome = await this.probe(handshake);
    if (typeof outcome === 'object') return outcome;
    await this.server.close('The server speaks the modern era.');
    const second = await this.server.launch(outcome);
    return outcome === 'probe-exit' ? second.legacy() : second.modern();
  }

  private async probe(handshake: Handshake): Promise<Agreement | Relaunch> {
    this.isProbing = true;
    try {
      return await handshake.eitherOverStdio(this.options.knownEra === 'modern');
    } catch (error) {
      if (error instanceof Failure && error.stage === 'exit') return 'probe-exit';
      throw error;
    } finally {
      this.isProbing = false;
    }
  }
}
