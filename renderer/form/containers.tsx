/** The controls of objects and arrays. */
import { ArrowDown, ArrowUp, ChevronRight, Plus, X } from 'lucide-react';
import { type ReactNode, use, useDeferredValue, useState } from 'react';
import { formatCount, oneLine, plural } from '../../shared/format.ts';
import { childPointer } from '../../shared/json/pointer.ts';
import type { JsonSpan } from '../../shared/json/span.ts';
import { blankOf, moved, withEntry } from '../../shared/schema/edits.ts';
import { type Entry, jsonOf, type ObjectValue, type Value } from '../../shared/schema/form.ts';
import { type Option, schemasOfItem, type Shape } from '../../shared/schema/shape.ts';
import { Checkbox } from '../ui/fields.tsx';
import { IconButton } from '../ui/icon-button.tsx';
import { useLatest } from '../ui/use-latest.ts';
import { type ControlProps, FormContext, marksWithin } from './context.ts';
import { Field } from './field.tsx';
import { offerUndo } from './undo.ts';
import { usePaged } from './use-paged.tsx';

const NO_SCHEMAS: JsonSpan[] = [];
const FIELDS_AT_ONCE = 40;
const OPEN_LEVELS = 2;
const MAX_CHECKBOXES = 30;

/** Where its first property stands in the schema: the same through whichever reference it was reached. */
const originOf = ({ properties }: Shape): string => String(properties.values().next().value?.[0]?.start);

function Add({ what, to, onClick }: { what: string; to: string; onClick(): void }): ReactNode {
  return (
    <button type="button" className="link line add" aria-label={`Add ${what} to ${to}`} onClick={onClick}>
      <Plus /> Add {what}
    </button>
  );
}

type MembersProps = Pick<ControlProps, 'name' | 'shape' | 'value' | 'pointer' | 'trail' | 'marks' | 'onChange'>;

export function Members({ name, shape, value, pointer, trail, marks, onChange }: MembersProps): ReactNode {
  const { model } = use(FormContext);
  // The rest of a long form is drawn in slices, between which the window stays alive.
  const drawn = useDeferredValue(Infinity, shape.properties.size > FIELDS_AT_ONCE ? FIELDS_AT_ONCE : Infinity);
  const object = value as ObjectValue | undefined;
  const entries = object?.entries ?? [];
  const setEntries = (next: Entry[]): void =>
    onChange(next.length > 0 || object?.isKept ? { ...object, as: 'object', entries: next } : undefined);
  const setNamed = useLatest((key: string, next: Value | undefined) =>
    onChange(withEntry(model, shape, object, key, next)),
  );
  const setAt = useLatest((at: number, next: Value | undefined) =>
    setEntries(entries.with(at, { ...next!, name: entries[at]!.name, isFree: true })),
  );
  const last = new Map(entries.flatMap((entry) => (entry.isFree ? [] : [[entry.name, entry]])));
  const uses = new Map<string, number>();
  for (const entry of entries) uses.set(entry.name, (uses.get(entry.name) ?? 0) + 1);
  const remove = (at: number): void => {
    setEntries(entries.toSpliced(at, 1));
    offerUndo('Removed', entries[at]!.name, entries[at]!, () => setEntries(entries));
  };
  const others = [...entries.entries()].filter(
    ([, entry]) => !shape.properties.has(entry.name) || last.get(entry.name) !== entry,
  );
  const [shownOthers, more] = usePaged(others);
  const within = (key: string): Pick<ControlProps, 'pointer' | 'trail' | 'marks'> => ({
    pointer: childPointer(pointer, key),
    trail: `${trail}${originOf(shape)}\n`,
    marks: marksWithin(marks, childPointer(pointer, key)),
  });
  return (
    <>
      {[...shape.properties].slice(0, drawn).map(([key, schemas]) => (
        <Field
          key={key}
          slot={key}
          name={key}
          schemas={schemas}
          value={last.get(key)}
          need={shape.required.has(key) ? 'required' : 'optional'}
          Container={Container}
          onChange={setNamed}
          {...within(key)}
        />
      ))}
      {shownOthers.map(([at, entry], nth) => (
        <Field
          key={nth}
          slot={at}
          name={`${name} value ${nth + 1}`}
          schemas={shape.others ?? NO_SCHEMAS}
          value={entry}
          need="item"
          heading={
            <>
              <input
                className="field mono key"
                aria-label={`${name} key ${nth + 1}`}
                aria-invalid={uses.get(entry.name)! > 1}
                placeholder="key"
                spellCheck={false}
                value={entry.name}
                onChange={({ target }) => setEntries(entries.with(at, { ...entry, name: target.value, isFree: true }))}
              />
              {uses.get(entry.name)! > 1 && <small className="error">repeated</small>}
              {!shape.isMap && <small className={shape.others ? 'warning' : 'error'}>not in the schema</small>}
            </>
          }
          actions={
            <IconButton label={`Remove ${name} entry ${nth + 1}`} onClick={() => remove(at)}>
              <X />
            </IconButton>
          }
          Container={Container}
          onChange={setAt}
          {...within(entry.name)}
        />
      ))}
      {more}
      {shape.isMap && (
        <Add
          what="entry"
          to={name}
          onClick={() =>
            setEntries([...entries, { ...blankOf(model, model.shape(shape.others!)), name: '', isFree: true }])
          }
        />
      )}
    </>
  );
}

function Items({ name, shape, value, pointer, trail, marks, onChange }: ControlProps): ReactNode {
  const { model } = use(FormContext);
  const items = value?.as === 'array' ? value.items : [];
  const setItems = (next: Value[]): void => onChange(next.length > 0 ? { as: 'array', items: next } : undefined);
  const setAt = useLatest((at: number, next: Value | undefined) => setItems(items.with(at, next!)));
  const [shown, more] = usePaged(items);
  const fixed = shape.prefix.length;
  const next = schemasOfItem(shape, items.length);
  const add = (): void =>
    items.length === 0 && fixed > 0
      ? onChange(blankOf(model, shape))
      : setItems([...items, blankOf(model, model.shape(next!))]);
  const actionsOf = (at: number, label: string): ReactNode => (
    <span className="line item-actions">
      {at >= fixed && (
        <>
          <IconButton
            label={`Move ${label} up`}
            disabled={at === fixed}
            onClick={() => setItems(moved(items, at, at - 1))}
          >
            <ArrowUp />
          </IconButton>
          <IconButton
            label={`Move ${label} down`}
            disabled={at === items.length - 1}
            onClick={() => setItems(moved(items, at, at + 1))}
          >
            <ArrowDown />
          </IconButton>
        </>
      )}
      {(at >= fixed || at === items.length - 1) && (
        <IconButton
          label={`Remove ${label}`}
          onClick={() => {
            setItems(items.toSpliced(at, 1));
            offerUndo('Removed', label, items[at]!, () => setItems(items));
          }}
        >
          <X />
        </IconButton>
      )}
    </span>
  );
  return (
    <>
      {shown.map((item, at) => (
        <Field
          key={at}
          slot={at}
          name={`${name}[${at}]`}
          schemas={schemasOfItem(shape, at) ?? NO_SCHEMAS}
          value={item}
          need="item"
          pointer={childPointer(pointer, at)}
          trail={trail}
          marks={marksWithin(marks, childPointer(pointer, at))}
          actions={actionsOf(at, `${name}[${at}]`)}
          Container={Container}
          onChange={setAt}
        />
      ))}
      {more}
      {next && (
        <Add what={items.length === 0 && fixed > 1 ? `${formatCount(fixed)} items` : 'item'} to={name} onClick={add} />
      )}
    </>
  );
}

function Checkboxes({ id, name, value, options, onChange }: ControlProps & { options: Option[] }): ReactNode {
  const items = value?.as === 'array' ? value.items : [];
  const toggle = (json: string): void => {
    const others = items.filter((item) => jsonOf(item) !== json);
    const next = others.length < items.length ? others : [...items, { as: 'json' as const, text: json }];
    onChange(next.length > 0 ? { as: 'array', items: next } : undefined);
  };
  return (
    <div id={id} className="field choices line wrap" role="group" aria-label={name}>
      {options.map(({ json, label }, index) => (
        <Checkbox
          key={index}
          className="line mono"
          checked={items.some((item) => jsonOf(item) === json)}
          onChange={() => toggle(json)}
        >
          {oneLine(label, 100)}
        </Checkbox>
      ))}
    </div>
  );
}

/** The options of an array that checkboxes can show exactly: none of its items is repeated or unknown. */
function useCheckable({ shape, value }: ControlProps): Option[] | undefined {
  const { model } = use(FormContext);
  if (shape.control !== 'array' || shape.prefix.length > 0 || !shape.rest) return undefined;
  const { control, options, nullable, pickers } = model.shape(shape.rest);
  if (control !== 'enum' || nullable || pickers.length > 0 || options.length > MAX_CHECKBOXES) return undefined;
  const chosen = value?.as === 'array' ? value.items.map(jsonOf) : [];
  return options.filter(({ json }) => chosen.includes(json)).length === chosen.length ? options : undefined;
}

function Container(props: ControlProps): ReactNode {
  const { id, name, shape, value, trail } = props;
  const options = useCheckable(props);
  const around = trail.split('\n').slice(0, -1);
  // A schema may hold itself, so what is deep or has been seen opens a level at a time.
  const [isOpen, setOpen] = useState(around.length <= OPEN_LEVELS && !around.includes(originOf(shape)));
  if (value && !isOpen) setOpen(true);
  if (options) return <Checkboxes {...props} options={options} />;
  const isClosed = shape.control === 'object' && !isOpen && !value && shape.properties.size > 0;
  return (
    <div id={id} className="nested" role="group" aria-label={name}>
      {isClosed ? (
        <button type="button" className="link line add" aria-label={`Open ${name}`} onClick={() => setOpen(true)}>
          <ChevronRight /> {plural(shape.properties.size, 'field')}
        </button>
      ) : shape.control === 'object' ? (
        <Members {...props} />
      ) : (
        <Items {...props} />
      )}
    </div>
  );
}
