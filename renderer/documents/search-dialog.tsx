import { Command } from 'cmdk';
import { memo, type ReactNode, useState } from 'react';
import { formatClock, formatCount, oneLine, plural } from '../../shared/format.ts';
import { closeDialog, showRow, showTimeline } from '../store.ts';
import { NoteMark, StatusText } from '../timeline/timeline-row.tsx';
import { Modal } from '../ui/dialog.tsx';
import { Alert } from '../ui/note.tsx';
import { ProgressLine } from '../ui/work-progress.tsx';
import { type Search, useSearch } from './use-search.ts';

const GROUPS_AT_ONCE = 20;
/** Looking at one result should not cost the query. */
let lastQuery = '';
const remember = (query: string): void => void (lastQuery = query);

const Group = memo(function Group({ found, query }: { found: Search['found'][number]; query: string }): ReactNode {
  const { capture, rows, total } = found;
  const { path } = capture;
  const heading = (
    <span className="line">
      <b className="clipped">{oneLine(capture.name, 80)}</b>
      <small className="dim grow">{new Date(capture.started).toLocaleString()}</small>
      <small className="dim">{plural(total, 'row')}</small>
    </span>
  );
  return (
    <Command.Group heading={heading} value={path}>
      {rows.map((row) => (
        <Command.Item
          key={row.id}
          className="search-result"
          value={`${row.id} ${path}`}
          onSelect={() => [closeDialog(), showRow(path, row.id)]}
        >
          <span className="dim">{formatClock(row.t)}</span>
          <code className="clipped">{row.label}</code>
          <span className="clipped">
            <NoteMark note={row.note} />
            {row.text} <span className="dim">{row.hint}</span>
          </span>
          <StatusText row={row} isLive={false} />
        </Command.Item>
      ))}
      {total > rows.length && (
        <Command.Item
          className="accent"
          value={path}
          onSelect={() => [closeDialog(), showTimeline(path, { filter: query })]}
        >
          Show all {formatCount(total)} in the timeline
        </Command.Item>
      )}
    </Command.Group>
  );
});

const reachedIn = ({ searched, captures }: Search): string =>
  `${formatCount(Math.floor(searched) + 1)} of ${formatCount(captures)}`;

function outcomeOf(search: Search): string {
  const { found, searched, captures, isCancelled } = search;
  const total = found.reduce((sum, one) => sum + one.total, 0);
  if (isCancelled)
    return `Cancelled in capture ${reachedIn(search)}, with ${plural(total, 'row')} found. Change the text to search again.`;
  if (searched < captures) return '';
  if (captures === 0) return 'There are no captures yet. Launch a server, or open a capture.';
  if (total === 0) return `No row matches in ${plural(captures, 'capture')}. Try fewer terms.`;
  return `${plural(total, 'row')} in ${formatCount(found.length)} of ${plural(captures, 'capture')}`;
}

function Progress({ search, onCancel }: { search: Search; onCancel(): void }): ReactNode {
  const { skipped, searched, captures, isCancelled } = search;

  return (
    <>
      {searched < captures && !isCancelled && (
        <ProgressLine
          stage={`Searching capture ${reachedIn(search)}`}
          fraction={searched / captures}
          onCancel={onCancel}
        />
      )}
      <p className="dim" role="status">
        {outcomeOf(search)}
      </p>
      {skipped.map((reason, index) => (
        <p key={index} className="warning small prose">
          Passed over: {oneLine(reason, 400)}
        </p>
      ))}
    </>
  );
}

export function SearchDialog(): ReactNode {
  const [query, setQuery] = useState(lastQuery);
  const [shown, setShown] = useState(GROUPS_AT_ONCE);
  const [moved, setMoved] = useState<string>();
  const [search, cancel] = useSearch(query);
  const found = search?.found ?? [];
  const type = (text: string): void => {
    remember(text);
    setQuery(text);
    setShown(GROUPS_AT_ONCE);
    setMoved(undefined);
  };
  return (
    <Modal label="Search captures" className="palette search" closesOnOutsideClick onClose={closeDialog}>
      <Command
        shouldFilter={false}
        // Otherwise the dialog would focus this, and not the input.
        tabIndex={undefined}
        label="Search all captures"
        value={moved ?? (found[0] ? `${found[0].rows[0]!.id} ${found[0].capture.path}` : '')}
        onValueChange={(value) => setMoved(value || undefined)}
      >
        <Command.Input
          value={query}
          onValueChange={type}
          onFocus={({ target }) => target.select()}
          placeholder="Search all captures"
        />
        <Command.List label="Results" hidden={found.length === 0}>
          {found.slice(0, shown).map((one) => (
            <Group key={one.capture.path} found={one} query={query} />
          ))}
          {found.length > shown && (
            <Command.Item className="accent" onSelect={() => setShown(shown + GROUPS_AT_ONCE)}>
              Show more captures
            </Command.Item>
          )}
        </Command.List>
      </Command>
      <div className="search-foot">
        {search?.problem ? (
          <Alert text={search.problem} />
        ) : search ? (
          <Progress search={search} onCancel={cancel} />
        ) : (
          <p className="dim">
            Type any text, or a filter such as <code>tool:refund is:error dur&gt;100ms</code> or <code>is:noted</code>.
          </p>
        )}
      </div>
    </Modal>
  );
}
