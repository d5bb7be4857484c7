/** One value of a form: its name, whether it is omitted or null, its branch, and its control. */
import { memo, type ReactNode, use, useId, useState } from 'react';
import { clip, escapeControls, oneLine } from '../../shared/format.ts';
import { JsonSpan } from '../../shared/json/span.ts';
import { asControlled, blankOf, NULL, withBranch, withConditions } from '../../shared/schema/edits.ts';
import { jsonOf, type Value } from '../../shared/schema/form.ts';
import { isRounded, ownProblem } from '../../shared/schema/problems.ts';
import type { Shape } from '../../shared/schema/shape.ts';
import type { Violation } from '../../shared/schema/validate.ts';
import { labelsIn, placeholderOf } from '../../shared/secrets/masker.ts';
import { ErrorBoundary } from '../ui/error-boundary.tsx';
import { Branches } from './branches.tsx';
import { type ControlProps, FormContext } from './context.ts';
import { hintOf } from './hint.ts';
import { Choice, Completing, FileText, Text } from './scalars.tsx';
import { offerUndo } from './undo.ts';

export interface FieldProps<Slot> {
  /** Tells the parent which of its children changed. */
  slot: Slot;
  name: string;
  schemas: JsonSpan[];
  value?: Value;
  /** An item cannot be omitted, only removed. */
  need: 'optional' | 'required' | 'item';
  pointer: string;
  trail: string;
  marks?: Violation[];
  /** Stands in place of the name. */
  heading?: ReactNode;
  actions?: ReactNode;
  /** Draws objects and arrays, which hold fields in their turn. */
  Container(props: ControlProps): ReactNode;
  onChange(slot: Slot, value: Value | undefined): void;
}

type Picked = Pick<Value, 'choices' | 'aside'>;
type State = [label: string, isOn: boolean, value: Value | undefined];

const EMPTIES: Record<string, [json: string, value: Value]> = {
  string: ['""', { as: 'string', text: '' }],
  array: ['[]', { as: 'array', items: [] }],
  object: ['{}', { as: 'object', entries: [], isKept: true }],
};

function statesOf({ control, nullable }: Shape, value: Value | undefined, isItem: boolean): State[] {
  if (control === 'enum' || control === 'boolean') return [];
  const json = value && jsonOf(value);
  const empty = isItem && !nullable ? undefined : EMPTIES[control];
  const states: State[] = [
    ...(empty ? [['empty', json === empty[0], empty[1]] satisfies State] : []),
    ...(nullable ? [['null', json === 'null', NULL] satisfies State] : []),
  ];
  return isItem || states.length === 0 ? states : [['omit', !value, undefined], ...states];
}

function problemOf(shape: Shape, value: Value | undefined, mark: Violation | undefined): string | undefined {
  if (!value) return undefined;
  const json = jsonOf(value);
  if (json === undefined) return 'text' in value ? 'This is not JSON yet.' : undefined;
  const isMisspelt = value.as === 'number' && json.startsWith('"');
  const problem = isMisspelt
    ? 'Must be a number as JSON writes it, such as 0.5, so this goes as a string.'
    : (ownProblem(shape, JsonSpan.of(json)) ?? mark?.message);
  return problem && `${oneLine(problem, 300)} It is sent anyway, to test the server.`;
}

function AnyField<Slot>(props: FieldProps<Slot>): ReactNode {
  const { slot, name, schemas, value, need, pointer, trail, marks, heading, actions, Container, onChange } = props;
  const { model, suggest } = use(FormContext);
  const id = useId();
  // An omitted field has no value to carry its branch.
  const [held, hold] = useState<Picked>({});
  const json = value && jsonOf(value);
  const shape = model.shape(schemas, json, (value ?? held).choices);
  const { control, pickers, description, defect } = shape;

  const put = (next: Value | undefined, picked: Picked): void => {
    if (!next && pickers.length > 0) hold(picked);
    const kept = next ?? (need === 'item' ? blankOf(model, shape) : undefined);
    onChange(slot, kept && pickers.length > 0 ? { ...kept, ...picked } : kept);
  };
  const set = (next: Value | undefined): void => {
    const settled = withConditions(model, schemas, shape, next);
    put(settled, { choices: pickers.map(({ chosen }) => chosen), aside: settled?.aside ?? (value ?? held).aside });
  };
  const replace = (state: Value | undefined): void => {
    set(state);
    if (value) offerUndo('Cleared', name, value, () => onChange(slot, value));
  };
  const pick = (picker: number, branch: number): void => {
    if (value && pickers[picker]!.chosen === branch) return;
    const isSame = pickers[picker]!.chosen === branch;
    const from = value ?? (isSame ? undefined : { as: 'string' as const, text: '', ...held });
    const next = withBranch(model, schemas, shape, from, picker, branch);
    const isBlank = need !== 'item' && 'text' in next && !next.text;
    put(isBlank ? undefined : next, { choices: next.choices, aside: { ...held.aside, ...next.aside } });
  };

  const isNull = json === 'null' && control !== 'json';
  // A text box would turn a carriage return into a line feed.
  const hasReturn = value?.as === 'string' && value.text.includes('\r');
  const isMisfit = value !== undefined && !isNull && (hasReturn || !asControlled(shape, value));
  const [secret] = value && 'text' in value ? labelsIn(value.text) : [];
  const problem = problemOf(
    shape,
    value,
    marks?.find((mark) => mark.pointer === pointer),
  );
  const isInvalid = problem !== undefined;
  const own: ControlProps = { id, name, shape, isNull, isInvalid, pointer, trail, marks, onChange: set };
  if (!isNull) own.value = value;
  const asJson = <Text {...own} as="json" />;
  let drawn: ReactNode;
  if (isMisfit || control === 'json') drawn = asJson;
  else if (control === 'enum' || control === 'boolean') drawn = <Choice {...own} />;
  else if (control === 'object' || control === 'array') drawn = <Container {...own} />;
  else if (control !== 'string') drawn = <Text {...own} as="number" />;
  else if (suggest) drawn = <Completing {...own} />;
  else drawn = shape.isBase64 ? <FileText {...own} /> : <Text {...own} as="string" />;

  const hint = hintOf(shape, need === 'required') + (isMisfit && control !== 'json' ? ' · as JSON' : '');
  const states = statesOf(shape, value, need === 'item');
  const isQuiet = !shape.nullable && !states.some(([label, isOn]) => isOn && label === 'empty');
  const about = description && <small className="dim prose">{escapeControls(clip(description.trim(), 2000))}</small>;
  const hasChildren = control === 'object' || control === 'array';
  return (
    <div className="labelled form-field" data-pointer={pointer}>
      <div className="line">
        {heading ?? (
          <label className="mono clipped" htmlFor={id}>
            {oneLine(name, 200)}
          </label>
        )}
        {heading && (
          <label htmlFor={id} hidden>
            {name}
          </label>
        )}
        <small className="dim grow clipped" title={hint}>
          {hint}
        </small>
        {states.map(([label, isOn, state]) => (
          <button
            key={label}
            type="button"
            className={`pill ${isQuiet ? 'quiet' : ''}`}
            aria-pressed={isOn}
            onClick={() => replace(state)}
          >
            {label}
          </button>
        ))}
        {actions}
      </div>
      {hasChildren && about}
      <Branches name={name} pickers={pickers} onPick={pick} />
      <ErrorBoundary fallback={asJson}>{drawn}</ErrorBoundary>
      {defect && <small className="warning">{oneLine(defect, 300)}</small>}
      {problem && <small className="error">{problem}</small>}
      {value?.as === 'number' && isRounded(value.text) && (
        <small className="warning">It is sent exactly. A JavaScript host would round it, as it is above 2^53.</small>
      )}
      {secret && (
        <small className="warning">{placeholderOf(secret)} is sent as this server's secret of that name.</small>
      )}
      {!hasChildren && about}
    </div>
  );
}

/** Memoised, so that a keystroke draws only the fields on the way to it. */
export const Field = memo(AnyField) as typeof AnyField;
