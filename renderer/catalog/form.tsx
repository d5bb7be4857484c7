import { memo, type ReactNode, useCallback, useId, useLayoutEffect, useRef, useState } from 'react';
import { clip, escapeControls, oneLine } from '../../shared/format.ts';
import { JsonSpan } from '../../shared/json/span.ts';
import type { Field, Option } from '../../shared/schema/fields.ts';
import { type Entry, jsonOfEntry, problemOf, withEntry } from '../../shared/schema/form.ts';
import { useQuery } from '../use-query.ts';

/** The server's completions for what has been typed into a field. */
export type Suggest = (name: string, typed: string) => Promise<string[]>;

type Value = Omit<Entry, 'name'> | undefined;

const BOOLEANS: Option[] = ['true', 'false'].map((json) => ({ json, label: json }));
const LIMIT_WORDS = {
  minimum: 'at least',
  exclusiveMinimum: 'above',
  maximum: 'at most',
  exclusiveMaximum: 'below',
  minLength: 'length from',
  maxLength: 'length to',
};
/** Schema generators write these for "any integer". */
const IS_SAFE_BOUND = /^-?9007199254740991$/;

function hintOf({ control, types, options, nullable, format, limits, required, defaultJson }: Field): string {
  const type =
    control === 'enum'
      ? `one of ${options.length}`
      : control === 'multi'
        ? `any of ${options.length}`
        : (format ?? (types.join(' or ') || 'any JSON'));
  const bounds = Object.entries(limits)
    .filter(([, bound]) => !IS_SAFE_BOUND.test(bound))
    .map(([key, bound]) => `${LIMIT_WORDS[key as keyof typeof LIMIT_WORDS]} ${bound}`);
  return oneLine(
    [
      type + (nullable ? ' or null' : ''),
      ...bounds,
      required && 'required',
      defaultJson && `default ${clip(defaultJson, 60)}`,
    ]
      .filter(Boolean)
      .join(' · '),
    200,
  );
}

interface ControlProps {
  id: string;
  field: Field;
  entry?: Entry;
  isInvalid: boolean;
  suggest?: Suggest;
  onChange(value: Value): void;
}

function Choice({ id, field, entry, isInvalid, onChange }: ControlProps): ReactNode {
  const offered = [
    ...(field.control === 'boolean' ? BOOLEANS : field.options),
    ...(field.nullable ? [{ json: 'null', label: 'null' }] : []),
  ];
  const json = entry && jsonOfEntry(entry);
  const options =
    json === undefined || offered.some((option) => option.json === json)
      ? offered
      : [...offered, { json, label: json }];
  return (
    <select
      id={id}
      className={`field mono ${entry ? '' : 'unset'}`}
      aria-invalid={isInvalid}
      value={json ?? ''}
      onChange={({ target }) => onChange(target.value ? { as: 'json', text: target.value } : undefined)}
    >
      <option value="">not sent</option>
      {options.map((option, index) => (
        <option key={index} value={option.json}>
          {oneLine(option.label, 200)}
        </option>
      ))}
    </select>
  );
}

function Checkboxes({ id, field, entry, onChange }: ControlProps): ReactNode {
  const chosen = JsonSpan.of(entry?.text ?? '[]').items.map(({ raw }) => raw);
  const toggle = (json: string): void => {
    const next = chosen.includes(json) ? chosen.filter((other) => other !== json) : [...chosen, json];
    onChange(next.length > 0 ? { as: 'json', text: `[${next.join(',')}]` } : undefined);
  };
  return (
    <div id={id} className="field choices line wrap" role="group" aria-label={field.name}>
      {field.options.map(({ json, label }, index) => (
        <label key={index} className="line mono">
          <input type="checkbox" checked={chosen.includes(json)} onChange={() => toggle(json)} />
          {oneLine(label, 100)}
        </label>
      ))}
    </div>
  );
}

function Completing({ id, field, entry, suggest, onChange }: ControlProps): ReactNode {
  const [hasFocus, setFocus] = useState(false);
  const typed = entry?.text ?? '';
  const { value: values = [] } = useQuery(
    () => (hasFocus ? suggest!(field.name, typed) : undefined),
    [hasFocus, typed],
  );
  const type = (text: string): void => onChange(text ? { as: 'string', text } : undefined);
  return (
    <div
      className="labelled"
      onFocus={() => setFocus(true)}
      onBlur={({ currentTarget, relatedTarget }) => setFocus(currentTarget.contains(relatedTarget))}
    >
      <textarea
        id={id}
        className="field mono"
        rows={1}
        spellCheck={false}
        placeholder={entry ? 'empty string' : 'not sent'}
        value={typed}
        onChange={({ target }) => type(target.value)}
      />
      <div className="completions line wrap" role="group" aria-label="Completions">
        {values
          .filter((value) => value !== typed)
          .slice(0, 20)
          .map((value) => (
            <button key={value} type="button" className="pill mono" onClick={() => type(value)}>
              {oneLine(value, 60)}
            </button>
          ))}
      </div>
    </div>
  );
}

function Text({ id, field: { control, types }, entry, isInvalid, onChange }: ControlProps): ReactNode {
  const isNull = control !== 'json' && entry?.as === 'json' && entry.text === 'null';
  const natural = control === 'string' || control === 'json' ? control : 'number';
  const as = entry && !isNull ? entry.as : natural;
  const example =
    types[0] === 'array'
      ? ', or JSON such as ["a"]'
      : types[0] === 'object'
        ? ', or JSON such as {"key": 1}'
        : ', or JSON';
  const placeholder = isNull ? 'null' : entry ? 'empty string' : `not sent${control === 'json' ? example : ''}`;
  const shared = {
    id,
    className: 'field mono',
    'aria-invalid': isInvalid,
    spellCheck: false,
    placeholder,
    value: isNull ? '' : (entry?.text ?? ''),
  };
  const type = (text: string): void => onChange(text ? { as, text } : undefined);
  return natural === 'number' ? (
    <input {...shared} inputMode="decimal" onChange={({ target }) => type(target.value)} />
  ) : (
    <textarea {...shared} rows={1} onChange={({ target }) => type(target.value)} />
  );
}

const FieldRow = memo(function FieldRow({
  field,
  entry,
  suggest,
  onChange,
}: {
  suggest?: Suggest;
  field: Field;
  entry?: Entry;
  onChange(name: string, value: Value): void;
}): ReactNode {
  const id = useId();
  const { name, control, nullable, description } = field;
  const isChoice = control === 'enum' || control === 'boolean';
  const json = entry && jsonOfEntry(entry);
  const mismatch = json === undefined ? undefined : problemOf(field, json);
  const problem =
    entry && json === undefined
      ? 'This is not JSON yet.'
      : mismatch && `${mismatch} It is sent anyway, to test the server.`;
  const set = (value: Value): void => onChange(name, value);
  const states: [label: string, isOn: boolean, value: Value][] = [];
  if (control === 'string') states.push(['empty', json === '""', { as: 'string', text: '' }]);
  if (control === 'multi') states.push(['empty', json === '[]', { as: 'json', text: '[]' }]);
  if (nullable && !isChoice) states.push(['null', json === 'null', { as: 'json', text: 'null' }]);
  if (states.length > 0) states.unshift(['omit', !entry, undefined]);
  const Control = isChoice
    ? Choice
    : control === 'multi'
      ? Checkboxes
      : suggest && entry?.as !== 'json'
        ? Completing
        : Text;
  return (
    <div className="labelled form-field">
      <div className="line">
        <label className="mono clipped" htmlFor={id}>
          {oneLine(name, 200)}
        </label>
        <small className="dim grow clipped" title={hintOf(field)}>
          {hintOf(field)}
          {entry?.as === 'json' &&
            control !== 'json' &&
            control !== 'multi' &&
            !isChoice &&
            json !== 'null' &&
            ' · as JSON'}
        </small>
        {states.map(([label, isOn, value]) => (
          <button
            key={label}
            type="button"
            className={`pill ${nullable || json === '""' || json === '[]' ? '' : 'quiet'}`}
            aria-pressed={isOn}
            onClick={() => set(value)}
          >
            {label}
          </button>
        ))}
      </div>
      <Control id={id} field={field} entry={entry} isInvalid={problem !== undefined} suggest={suggest} onChange={set} />
      {problem && <small className="error">{problem}</small>}
      {description && <small className="dim prose">{escapeControls(clip(description.trim(), 2000))}</small>}
    </div>
  );
});

const unknownField = (name: string): Field => ({
  name,
  control: 'json',
  types: [],
  required: false,
  nullable: false,
  options: [],
  limits: {},
  description: 'Not in the schema. Clear it to leave it out.',
});

export function Form({
  fields,
  entries,
  suggest,
  onChange,
}: {
  suggest?: Suggest;
  fields: Field[];
  entries: Entry[];
  onChange(entries: Entry[]): void;
}): ReactNode {
  // One handler for the form's life, so that a keystroke draws only its own field again.
  const latest = useRef({ fields, entries, onChange });
  useLayoutEffect(() => {
    latest.current = { fields, entries, onChange };
  });
  const change = useCallback(
    (name: string, value: Value) =>
      latest.current.onChange(withEntry(latest.current.entries, latest.current.fields, name, value)),
    [],
  );

  const byName = new Map(entries.map((entry) => [entry.name, entry]));
  const known = new Set(fields.map(({ name }) => name));
  const shown = [...fields, ...[...byName.keys()].filter((name) => !known.has(name)).map(unknownField)];
  return shown.map((field) => (
    <FieldRow key={field.name} field={field} entry={byName.get(field.name)} suggest={suggest} onChange={change} />
  ));
}
