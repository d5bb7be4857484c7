/** The controls of values that have no children. */
import { type ReactNode, use, useState } from 'react';
import { formatBytes, formatCount, oneLine } from '../../shared/format.ts';
import { jsonOf, type TextValue } from '../../shared/schema/form.ts';
import type { Option } from '../../shared/schema/shape.ts';
import { attempt } from '../store.ts';
import { useQuery } from '../use-query.ts';
import { type ControlProps, FormContext } from './context.ts';

const BOOLEANS: Option[] = ['true', 'false'].map((json) => ({ json, label: json }));
/** A text box stalls on more. */
const MAX_EDITED_LENGTH = 100_000;
const MAX_FILE_BYTES = 10_000_000;
const FORMAT_EXAMPLES = new Map([
  ['date-time', '2026-01-31T09:30:00Z'],
  ['date', '2026-01-31'],
  ['time', '09:30:00Z'],
  ['duration', 'P1DT2H'],
]);

export function Choice({ id, shape, value, isNull, isInvalid, onChange }: ControlProps): ReactNode {
  const offered = [
    ...(shape.control === 'boolean' ? BOOLEANS : shape.options),
    ...(shape.nullable ? [{ json: 'null', label: 'null' }] : []),
  ];
  const json = isNull ? 'null' : value && jsonOf(value);
  const isOffered = json === undefined || offered.some((option) => option.json === json);
  return (
    <select
      id={id}
      className={`field mono ${json ? '' : 'unset'}`}
      aria-invalid={isInvalid}
      value={json ?? ''}
      onChange={({ target }) => onChange(target.value ? { as: 'json', text: target.value } : undefined)}
    >
      <option value="">not sent</option>
      {(isOffered ? offered : [...offered, { json, label: json }]).map((option, index) => (
        <option key={index} value={option.json}>
          {oneLine(option.label, 200)}
        </option>
      ))}
    </select>
  );
}

function placeholderOf({ shape, value, isNull }: ControlProps, as: TextValue['as']): string {
  if (isNull) return 'null';
  if (value) return as === 'string' ? 'empty string' : as === 'json' ? 'JSON' : 'a number';
  const example = FORMAT_EXAMPLES.get(shape.format ?? '') ?? shape.exampleJson;
  return `not sent${as === 'json' ? ', or JSON' : ''}${example ? ` · such as ${oneLine(example, 60)}` : ''}`;
}

export function Text({ as, ...props }: ControlProps & { as: TextValue['as'] }): ReactNode {
  const { id, value, isInvalid, onChange } = props;
  const text = !value ? '' : value.as === as ? value.text : (jsonOf(value) ?? '');
  if (text.length > MAX_EDITED_LENGTH)
    return (
      <output id={id} className="field mono dim clipped">
        {formatCount(text.length)} characters, too long to edit here: {oneLine(text.slice(0, 100), 100)}
      </output>
    );
  const shared = {
    id,
    className: 'field mono',
    'aria-invalid': isInvalid,
    spellCheck: false,
    placeholder: placeholderOf(props, as),
    value: text,
  };
  const type = (typed: string): void => onChange(typed ? { as, text: typed } : undefined);
  return as === 'number' ? (
    <input {...shared} inputMode="decimal" onChange={({ target }) => type(target.value)} />
  ) : (
    <textarea {...shared} rows={1} onChange={({ target }) => type(target.value)} />
  );
}

export function Completing(props: ControlProps): ReactNode {
  const { name, value, onChange } = props;
  const { suggest } = use(FormContext);
  const [hasFocus, setFocus] = useState(false);
  const typed = value?.as === 'string' ? value.text : '';
  const { value: values = [] } = useQuery(() => (hasFocus ? suggest!(name, typed) : undefined), [hasFocus, typed]);
  return (
    <div
      className="labelled"
      onFocus={() => setFocus(true)}
      onBlur={({ currentTarget, relatedTarget }) => setFocus(currentTarget.contains(relatedTarget))}
    >
      <Text {...props} as="string" />
      <div className="completions line wrap" role="group" aria-label="Completions">
        {values
          .filter((text) => text !== typed)
          .slice(0, 20)
          .map((text) => (
            <button key={text} type="button" className="pill mono" onClick={() => onChange({ as: 'string', text })}>
              {oneLine(text, 60)}
            </button>
          ))}
      </div>
    </div>
  );
}

async function base64Of(file: File): Promise<string> {
  if (file.size > MAX_FILE_BYTES)
    throw new Error(`${file.name} is ${formatBytes(file.size)}. A form takes up to ${formatBytes(MAX_FILE_BYTES)}.`);
  const reader = new FileReader();
  await new Promise((resolve) => {
    reader.addEventListener('loadend', resolve);
    reader.readAsDataURL(file);
  });
  if (reader.error) throw reader.error;
  return (reader.result as string).split(',').at(-1)!;
}

export function FileText(props: ControlProps): ReactNode {
  const take = async (input: HTMLInputElement): Promise<void> => {
    const [file] = input.files!;
    // Emptied, so that the same file can be chosen again after it has changed.
    input.value = '';
    if (file) props.onChange({ as: 'string', text: await base64Of(file), isFile: true });
  };
  return (
    <div className="line file-field">
      <Text {...props} as="string" />
      <label className="button">
        File…
        <input type="file" aria-label={`File for ${props.name}`} onChange={({ target }) => attempt(take(target))} />
      </label>
    </div>
  );
}
