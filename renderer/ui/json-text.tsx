import type { ReactNode } from 'react';
import { clip, escapeControls } from '../../shared/format.ts';
import { tokensOf } from '../../shared/json/write.ts';

const MAX_LENGTH = 4000;

/** JSON text in colour, exactly as it is written. */
export function JsonText({ json, length = MAX_LENGTH }: { json: string; length?: number }): ReactNode {
  const shown = escapeControls(clip(json, length));
  const parts: ReactNode[] = [];
  let copied = 0;
  for (const [token, start] of tokensOf(shown)) {
    if ('{}[],:'.includes(token)) continue;
    const end = start + token.length;
    const kind = !token.startsWith('"') ? 'literal' : shown[end] === ':' ? 'key' : 'string';
    parts.push(
      shown.slice(copied, start),
      <span key={start} className={`json-${kind}`}>
        {token}
      </span>,
    );
    copied = end;
  }
  return (
    <>
      {parts}
      {shown.slice(copied)}
    </>
  );
}
