/** What the exchanges of an HTTP tap share: their connections, and how credentials are kept out of their records. */
import type { JsonObject } from '../../../shared/json/value.ts';
import { SecretFinder } from '../../../shared/secrets/conceal.ts';
import type { Header } from '../../../shared/servers/settings.ts';
import { HeadWriter } from '../http/heads.ts';
import { concealFields } from '../http/oauth-fields.ts';
import type { Lane } from './lane.ts';
import { Lanes } from './lanes.ts';
import type { Tape } from './tape.ts';

/** Each secret that is hunted slows the masking. Past this they are masked only where they stand. */
const MAX_HUNTED = 2000;

export class HttpLog {
  readonly lanes: Lanes;
  isStopped = false;
  private readonly heads: HeadWriter;
  private readonly studied = new Set<string>();

  constructor(
    readonly tape: Tape,
    readonly url: URL,
  ) {
    this.lanes = new Lanes(() => tape.newConnection());
    this.heads = new HeadWriter(tape.masker);
  }

  /** For an address, or a body that is no frame. */
  concealed(text: string): string {
    return this.heads.concealed('', concealFields(text, this.tape.masker));
  }

  /** The host's credentials are not known beforehand, and the server may echo them. */
  learnSecrets(path: string, headers: Header[]): void {
    for (const [name, value] of [['', path] as Header, ...headers]) {
      const line = `${name}: ${value}`;
      if (/^(?:mcp-|access-control-|content-)/i.test(name) || this.studied.has(line)) continue;
      const finder = new SecretFinder();
      finder.conceal(name, value);
      const found = Object.entries(finder.secrets);
      if (found.length === 0 || this.studied.size >= MAX_HUNTED) continue;
      this.studied.add(line);
      for (const [label, secret] of found) this.tape.masker.add(label, secret);
    }
  }

  head(firstLine: string, headers: Header[]): string {
    const { masker } = this.tape;
    return this.heads.text(
      firstLine,
      headers.map(([name, value]) => [
        name,
        /^(?:location|referer)$/i.test(name) ? concealFields(value, masker) : value,
      ]),
    );
  }

  /** `joined` says that the tap saw no handshake. */
  announce(lane: Lane, t: number, joined: boolean): void {
    if (lane.isAnnounced) return;
    lane.isAnnounced = true;
    const url = this.concealed(this.url.href);
    this.tape.event(lane.conn, 'connect', url, { url, joined: joined || undefined }, t);
  }

  disconnect(lane: Lane, t: number, text: string, unexpected: boolean = false): void {
    const inFlight = [...lane.open.values()].map((call) => call.split(' ')[0]);
    const data: JsonObject = { unexpected, inFlight };
    this.tape.event(lane.conn, 'disconnect', text, data, t);
  }

  stop(): void {
    this.isStopped = true;
    this.tape.later((t) => {
      for (const lane of this.lanes.all) if (lane.isAnnounced) this.disconnect(lane, t, 'The tap was stopped.');
    });
  }
}
