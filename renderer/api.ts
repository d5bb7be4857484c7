/** The engine, through Electron's preload or, in a browser, through a socket. */
import type { Answer, Api, AppEvent, Bridge } from '../shared/api.ts';

declare global {
  var tapline: Bridge | undefined;
}

const GONE = { error: 'Tapline is no longer running. Start it again, and open the new address.' };

function socketBridge(): Bridge {
  const socket = new WebSocket(new URL('api', location.href));
  const settled = new Promise((resolve) => ['open', 'close'].forEach((type) => socket.addEventListener(type, resolve)));
  const waiting = new Map<number, (answer: Answer) => void>();
  const listeners: ((event: AppEvent) => void)[] = [];
  let lastId = 0;
  socket.addEventListener('message', ({ data }) => {
    const { id, answer, event } = JSON.parse(data) as { id: number; answer: Answer; event?: AppEvent };
    if (event) return listeners.forEach((listener) => listener(event));
    waiting.get(id)?.(answer);
    waiting.delete(id);
  });
  socket.addEventListener('close', () => {
    waiting.forEach((resolve) => resolve(GONE));
    listeners.forEach((listener) => listener({ type: 'problem', text: GONE.error }));
  });
  return {
    async invoke(method, args) {
      await settled;
      if (socket.readyState !== WebSocket.OPEN) return GONE;
      socket.send(JSON.stringify({ id: ++lastId, method, args }));
      return new Promise((resolve) => waiting.set(lastId, resolve));
    },
    subscribe: (listener) => void listeners.push(listener),
  };
}

export const bridge: Bridge = globalThis.tapline ?? socketBridge();

export const api = new Proxy({} as Api, {
  get:
    (_, method: string) =>
    async (...args: unknown[]): Promise<unknown> => {
      const answer = await bridge.invoke(method, args);
      if ('error' in answer) throw new Error(answer.error);
      return answer.value;
    },
});
