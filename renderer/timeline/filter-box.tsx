import { type KeyboardEvent, type ReactNode, useId, useState } from 'react';
import { wordsOfFilter } from '../../shared/capture/filter.ts';
import { suggestFilter } from '../../shared/capture/suggest.ts';
import { oneLine } from '../../shared/format.ts';
import { api } from '../api.ts';
import { useQuery } from '../use-query.ts';

const SHORTCUTS = [
  { name: 'Frames', term: 'is:frame', help: 'Only protocol messages' },
  { name: 'stderr', term: 'is:stderr', help: 'Only what the server logged' },
  { name: 'Problems', term: 'is:problem', help: 'Only rows that went wrong. What the rules find is under Check.' },
];

export function FilterBox({
  path,
  query,
  onChange,
}: {
  path: string;
  query: string;
  onChange(query: string): void;
}): ReactNode {
  const id = useId();
  const [isOpen, setOpen] = useState(false);
  const [active, setActive] = useState(-1);
  const { value: names = { methods: [], tools: [] } } = useQuery(
    () => (isOpen ? api.names(path) : undefined),
    [path, isOpen],
  );
  // After a finished term the list would only cover the rows that it found.
  const suggestions = isOpen && (active >= 0 || !query.endsWith(' ')) ? suggestFilter(query, names) : [];
  const type = (text: string): void => {
    onChange(text);
    setActive(-1);
    setOpen(true);
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const chosen = suggestions[active];
    if (step) {
      setOpen(true);
      setActive(
        suggestions.length > 0 ? (Math.max(active, -step) + step + suggestions.length) % suggestions.length : 0,
      );
    } else if (chosen && (event.key === 'Enter' || event.key === 'Tab')) type(chosen.query);
    else if (event.key === 'Escape' && suggestions.length === 0) onChange('');
    else if (event.key === 'Escape' || event.key === 'Enter') setOpen(false);
    else return;
    event.preventDefault();
  };
  const words = wordsOfFilter(query);
  const toggle = (term: string): void => {
    const others = words.filter((word) => SHORTCUTS.every((shortcut) => shortcut.term !== word));
    onChange((words.includes(term) ? others : [...others, term]).join(' '));
  };

  return (
    <>
      <div className="filter-box grow">
        <input
          className="field mono"
          role="combobox"
          aria-label="Filter"
          aria-expanded={suggestions.length > 0}
          aria-controls={id}
          aria-activedescendant={suggestions[active] && `${id}-${active}`}
          placeholder="Filter: tool:refund is:error dur>100ms"
          spellCheck={false}
          value={query}
          onChange={({ target }) => type(target.value)}
          onClick={() => setOpen(true)}
          onBlur={() => setOpen(false)}
          onKeyDown={onKeyDown}
        />
        {suggestions.length > 0 && (
          <div id={id} className="menu" role="listbox" aria-label="Suggestions">
            {suggestions.map((suggestion, index) => (
              <div
                key={suggestion.label}
                id={`${id}-${index}`}
                className="line"
                role="option"
                tabIndex={-1}
                aria-selected={index === active}
                onMouseDown={(event) => {
                  event.preventDefault();
                  type(suggestion.query);
                }}
              >
                <code className="grow clipped">{oneLine(suggestion.label, 100)}</code>
                <small className="dim">{suggestion.help}</small>
              </div>
            ))}
          </div>
        )}
      </div>
      {SHORTCUTS.map(({ name, term, help }) => (
        <button
          key={name}
          className="pill"
          title={help}
          aria-pressed={words.includes(term)}
          onClick={() => toggle(term)}
        >
          {name}
        </button>
      ))}
    </>
  );
}
