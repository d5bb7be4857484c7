/** Controls with their labels. */
import type { ComponentProps, ReactNode } from 'react';
import { formatCount } from '../../shared/format.ts';
import { nearestIndex } from './lists.ts';

type InputProps<Value> = Omit<ComponentProps<'input'>, 'onChange'> & { onChange?(value: Value): void };

interface InputFieldProps extends InputProps<string> {
  label: ReactNode;
  /** Code is in a fixed-width font, and is not checked for spelling. */
  isCode?: boolean;
}

/** `className` lays out the label and its box. */
export function InputField({ label, isCode, className = 'labelled', onChange, ...input }: InputFieldProps): ReactNode {
  return (
    <label className={className}>
      {label}
      <input
        className={isCode ? 'field mono' : 'field'}
        spellCheck={isCode ? false : undefined}
        onChange={({ target }) => onChange?.(target.value)}
        {...input}
      />
    </label>
  );
}

export function PortField(props: InputFieldProps): ReactNode {
  return <InputField isCode type="number" min={0} max={65_535} placeholder="Any free port" {...props} />;
}

export function Checkbox({ className = 'line', children, onChange, ...input }: InputProps<boolean>): ReactNode {
  return (
    <label className={className}>
      <input type="checkbox" onChange={({ target }) => onChange?.(target.checked)} {...input} />
      {children}
    </label>
  );
}

interface PositionFieldProps {
  label: string;
  className: string;
  index: number;
  count: number;
  onChange(index: number): void;
}

/** Such as "Page 2 of 9". It shows one more than the index. */
export function PositionField({ label, className, index, count, onChange }: PositionFieldProps): ReactNode {
  return (
    <label className={className}>
      {label}
      <input
        className="field page-number"
        type="number"
        min={1}
        max={count}
        value={index + 1}
        onChange={({ target }) => onChange(nearestIndex(Math.floor(target.valueAsNumber || 1) - 1, count))}
      />
      of {formatCount(count)}
    </label>
  );
}
