/** Spots what was meant as a reply and cannot be taken as one, so that the server is told why and not just timed out. */
import type { Evidence } from '../../../shared/capture/record.ts';
import { syntaxProblem } from '../../../shared/json/value.ts';
import { describeError, type Message, parseFrame } from '../../../shared/protocol/message.ts';
import type { Masker } from '../../../shared/secrets/masker.ts';

const UNREADABLE_REQUEST: unknown[] = [-32700, -32600];
const MAX_SPREAD_LENGTH = 10_000_000;

export class NearMisses {
  /** The stray lines since one that held only an opening brace. */
  private spread = '';

  constructor(
    /** The open requests, by id. */
    private readonly open: ReadonlyMap<string, unknown>,
    private readonly masker: Masker,
    private readonly found: (id: string, flaw: string, evidence?: Evidence[]) => void,
  ) {}

  unknownId(id: string): void {
    const number = /^"(\d+)"$/.exec(id)?.[1];
    if (number) this.found(number, `came with the id ${id}, a string, where the request had the number ${number}`);
  }

  /** A server that cannot read a request cannot name it either. */
  unaddressed({ body }: Message): void {
    const [only] = this.open.size === 1 && UNREADABLE_REQUEST.includes(body.code) ? this.open.keys() : [];
    if (only) this.found(only, `is an error with no id: ${describeError(body)}`);
  }

  noise(line: string): void {
    if (line.trimEnd() === '{') this.spread = '{';
    else this.spread = this.spread && this.spread.length < MAX_SPREAD_LENGTH ? this.spread + line : '';
    const id = line.trimEnd() === '}' ? parseFrame(this.spread)?.messages[0]?.id : undefined;
    if (id) this.found(id, 'is spread over several lines, and stdio needs each message on one');
    else this.brokenJson(line);
  }

  private brokenJson(text: string): void {
    if (this.open.size === 0 || !/^\s*\{/.test(text) || !/["'](?:result|error)["']\s*:/.test(text)) return;
    const ids = Array.from(text.matchAll(/["']id["']\s*:\s*(\d+)/g), (match) => match[1]!);
    const id = ids.find((one) => this.open.has(one));
    if (id) this.found(id, 'is not valid JSON', [['Parser', syntaxProblem(this.masker.text(text)) ?? '']]);
  }
}
