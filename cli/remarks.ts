/** What the terminal is told of a server beside the result: its logs, and what would trouble a host. */
import type { ConnectionOptions } from '../electron/engine/client/connection.ts';
import { PROBLEMS } from '../shared/capture/problems.ts';
import { clip } from '../shared/format.ts';
import { JsonSpan } from '../shared/json/span.ts';
import type { Masker } from '../shared/secrets/masker.ts';
import { warn } from './output.ts';
import type { SessionFlags, Work } from './session.ts';

function printLog(params: JsonSpan | undefined): void {
  const data = params?.get('data');
  const source = [params?.get('level')?.string, params?.get('logger')?.string].filter(Boolean).join(' ');
  warn(`[${source}] ${data?.string ?? data?.raw ?? ''}`);
}

/** Each kind of trouble is told once. The work still hears every frame and notification. */
export function remarksOnServer(
  { logLevel }: SessionFlags,
  masker: Masker,
  work: Work<never>,
): Pick<ConnectionOptions, 'onWarning' | 'onFrame' | 'onNotification' | 'onNoise'> {
  const told = new Set<string>();
  const isNew = (trouble: string): boolean => told.size < told.add(trouble).size;
  return {
    onWarning: warn,
    onFrame(piece) {
      for (const quirk of piece.quirks ?? [])
        if (isNew(quirk)) warn(`${PROBLEMS[quirk].title}, which some hosts cannot read.`);
      work.onFrame?.(piece);
    },
    onNotification(message, text) {
      if (logLevel && message.method === 'notifications/message') printLog(JsonSpan.of(text()).get('params'));
      work.onNotification?.(message, text);
    },
    onNoise(text) {
      if (!isNew('text on stdout')) return;
      const shown = JSON.stringify(clip(masker.text(text), 200));
      warn(`The server printed text to stdout, which some hosts do not survive: ${shown}`);
    },
  };
}
