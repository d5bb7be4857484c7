import { type ReactNode, useState } from 'react';
import { escapeControls } from '../../shared/format.ts';
import { labelsIn } from '../../shared/secrets/masker.ts';
import { shellWord } from '../../shared/servers/command-line.ts';
import { api } from '../api.ts';
import { openDialog } from '../store.ts';
import { CopyButton } from '../ui/copy-button.tsx';
import { DiffLines } from '../ui/differences.tsx';
import { Alert } from '../ui/note.tsx';
import { useQuery } from '../use-query.ts';

const SUGGESTED_PORT = 7000;

/** Its button is at its foot, which a small window would hide. */
const reveal = (section: HTMLElement | null): void => void section?.scrollIntoView({ block: 'nearest' });

export function TapPreview({
  file,
  name,
  onTap,
}: {
  file: string;
  name: string;
  onTap(revision: string): void;
}): ReactNode {
  const { value: edit, error } = useQuery(() => api.previewHostTap(file, name), [file, name]);
  const [isBusy, setBusy] = useState(false);
  if (error) return <Alert text={error} />;
  if (!edit) return undefined;
  const tap = (): void => {
    setBusy(true);
    onTap(edit.revision);
  };
  return (
    <section ref={reveal} className="stack tap-edit" aria-label="The edit">
      <DiffLines lines={edit.lines} />
      {edit.notes.map((note) => (
        <p key={note} className="warning prose">
          {note}
        </p>
      ))}
      <div className="line">
        <p className="dim small prose grow">
          Every comment stays, as does the rest of the file. Their text is hidden here, as it may hold a secret. Undo
          takes out only what is added here.
        </p>
        <button type="button" className="button primary" disabled={isBusy} onClick={tap}>
          Make this edit
        </button>
      </div>
    </section>
  );
}

export function UrlAdvice({ url }: { url: string }): ReactNode {
  const line = `tapline tap --listen ${SUGGESTED_PORT} --url ${shellWord(url)}`;
  return (
    <section ref={reveal} className="stack tap-edit" aria-label="Tapping a URL">
      <p className="prose">
        Tapline leaves this entry alone: pointed at a port that is open only while a tap runs, it would fail the rest of
        the time. Start a tap, and give the host the tap’s address for as long as you need it.
      </p>
      <div className="line">
        <code className="grow prose">{escapeControls(line)}</code>
        <CopyButton label="Copy the command" getText={() => line} />
        <button
          type="button"
          className="button primary"
          onClick={() => openDialog({ kind: 'listen', url: labelsIn(url).length > 0 ? undefined : url })}
        >
          Start a tap here…
        </button>
      </div>
    </section>
  );
}
