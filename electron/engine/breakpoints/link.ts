/** Lines of JSON on a tap's beacon, by which a window works the tap's gate. */
import type net from 'node:net';
import readline from 'node:readline';
import type { GateRequest, GateState, HeldText } from '../../../shared/api/breakpoints.ts';
import { messageOf } from '../../../shared/format.ts';
import { asObject, tryParse } from '../../../shared/json/value.ts';
import type { Gate } from './gate.ts';

interface Notice {
  state?: GateState;
  /** Of the request that it answers. */
  number?: number;
  value?: HeldText;
  error?: string;
}

const STATE_PAUSE_MS = 30;

export const linesOf = (socket: net.Socket): readline.Interface =>
  readline.createInterface({ input: socket }).on('error', () => {});

/** The first line must be the token from the tap's note, which only the user can read. */
export function serveGate(gate: Gate, socket: net.Socket, token: string): void {
  const tell = (notice: Notice): void => void socket.write(`${JSON.stringify(notice)}\n`);
  let timer: NodeJS.Timeout | undefined;
  const tellState = (): void => {
    timer ??= setTimeout(() => {
      timer = undefined;
      // A window that is not reading gets the latest state once it does.
      if (socket.writableNeedDrain) tellState();
      else tell({ state: gate.state });
    }, STATE_PAUSE_MS).unref();
  };
  const answer = (line: string): void => {
    const { number, request } = asObject(tryParse(line)) as { number: number; request: GateRequest };
    try {
      tell({ number, value: gate.handle(request, socket), state: request.do === 'read' ? undefined : gate.state });
    } catch (error) {
      tell({ number, error: messageOf(error) });
    }
  };
  const lines = linesOf(socket).once('line', (first) => {
    if (first !== token) return void socket.destroy();
    lines.on('line', answer);
    gate.on('change', tellState);
    tellState();
    socket.once('close', () => {
      gate.off('change', tellState).dismiss(socket);
      clearTimeout(timer);
    });
  });
}

export class RemoteGate {
  state: GateState = { rules: [], held: [] };
  private readonly asked = new Map<number | undefined, (notice: Notice) => void>();
  private lastNumber = 0;

  constructor(
    private readonly socket: net.Socket,
    token: string,
    private readonly changed: () => void,
  ) {
    socket.write(`${token}\n`);
    socket.once('close', () => this.asked.forEach((settle) => settle({ error: 'The tap has ended.' })));
  }

  take(line: string): void {
    const notice = asObject(tryParse(line)) as Notice;
    this.asked.get(notice.number)?.(notice);
    this.asked.delete(notice.number);
    if (!notice.state) return;
    this.state = notice.state;
    this.changed();
  }

  async handle(request: GateRequest): Promise<HeldText | undefined> {
    const number = ++this.lastNumber;
    this.socket.write(`${JSON.stringify({ number, request })}\n`);
    const { value, error } = await new Promise<Notice>((resolve) => this.asked.set(number, resolve));
    if (error) throw new Error(error);
    return value;
  }
}
