import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { bytesOfBinary } from '../../shared/bytes.ts';
import type { ContentBlock } from '../../shared/capture/view.ts';
import { formatBytes, oneLine } from '../../shared/format.ts';
import { api } from '../api.ts';
import { RecordTree, wholeText } from '../detail/part-view.tsx';
import type { Session } from '../session/session.ts';
import { attempt } from '../store.ts';
import { CopyButton } from '../ui/copy-button.tsx';
import { IconButton } from '../ui/icon-button.tsx';
import { useQuery } from '../use-query.ts';
import { readLink } from './open-request.ts';
import { TextBlock } from './text-block.tsx';

type Binary = Extract<ContentBlock, { type: 'binary' }>;

const PLAYABLE = /^(?:image\/(?:png|jpeg|gif|webp|avif|svg\+xml)|audio\/[\w.+-]+)$/;
const MAX_PLAYED_BYTES = 15_000_000;
/** Of base64, so a multiple of four. */
const PREVIEW_LENGTH = 1024;

const bytesOf = (base64: string): Uint8Array<ArrayBuffer> => bytesOfBinary(atob(base64));

function previewOf(base64: string): string {
  if (base64.includes('[masked:')) return 'It held a secret, which was masked, so it cannot be decoded.';
  const bytes = bytesOf(base64);
  const text = new TextDecoder().decode(bytes, { stream: true });
  return /^[^\p{Cc}\ufffd]*$/u.test(text.replace(/\s/g, ' '))
    ? text
    : Array.from(bytes.subarray(0, 128), (byte) => byte.toString(16).padStart(2, '0')).join(' ');
}

function BinaryView({
  path,
  entry,
  block: { start, mimeType, size },
}: {
  path: string;
  entry: number;
  block: Binary;
}): ReactNode {
  const plays = PLAYABLE.test(mimeType) && size < MAX_PLAYED_BYTES;
  const load = async (): Promise<string> =>
    plays
      ? `data:${mimeType};base64,${await wholeText(path, entry, start)}`
      : previewOf((await api.text(path, { entry, string: start, from: 0, length: PREVIEW_LENGTH })).text);
  const { value, error } = useQuery(load, [path, entry, start]);
  if (error) return <p className="error">The data is not valid base64.</p>;
  if (!plays)
    return (
      <pre className="field">
        {value}
        {size > (PREVIEW_LENGTH * 3) / 4 && ' …'}
      </pre>
    );
  return (
    value &&
    (mimeType.startsWith('image/') ? (
      <img className="result-image" src={value} alt="Returned by the server" />
    ) : (
      <audio controls src={value} />
    ))
  );
}

async function save(path: string, entry: number, { start }: Binary): Promise<void> {
  // Never the server's own type: a page must not be able to open it as a document.
  const href = URL.createObjectURL(
    new Blob([bytesOf(await wholeText(path, entry, start))], { type: 'application/octet-stream' }),
  );
  Object.assign(document.createElement('a'), { href, download: 'content' }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function Block({ session, entry, block }: { session: Session; entry: number; block: ContentBlock }): ReactNode {
  const { path, server } = session;
  const label = oneLine(block.label, 200);
  const copy = async (): Promise<string> =>
    'tree' in block
      ? (await api.text(path, { entry, from: block.tree.start, length: block.tree.length })).text
      : wholeText(path, entry, block.start);
  const heading = (extra: ReactNode): ReactNode => (
    <div className="line">
      <h3 className="block-label mono dim grow clipped" title={label}>
        {label}
        {block.type === 'binary' && ` · ${formatBytes(block.size)}`}
      </h3>
      {extra}
      <CopyButton label={`Copy ${label}`} getText={copy} />
    </div>
  );
  return (
    <div className="labelled">
      {block.type === 'text' && <TextBlock path={path} entry={entry} block={block} heading={heading} />}
      {block.type === 'binary' && (
        <>
          {heading(
            <IconButton label="Save to a file" onClick={() => attempt(save(path, entry, block))}>
              <Download />
            </IconButton>,
          )}
          <BinaryView path={path} entry={entry} block={block} />
        </>
      )}
      {'tree' in block && (
        <>
          {heading(
            block.type === 'link' && server?.state === 'ready' && (
              <button className="pill" onClick={() => attempt(readLink(session, block.uri))}>
                Read it
              </button>
            ),
          )}
          <RecordTree path={path} entry={entry} label={label} root={block.tree} />
        </>
      )}
    </div>
  );
}
