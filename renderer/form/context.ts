import { createContext } from 'react';
import type { Value } from '../../shared/schema/form.ts';
import type { FormModel } from '../../shared/schema/model.ts';
import type { Shape } from '../../shared/schema/shape.ts';
import type { Violation } from '../../shared/schema/validate.ts';

/** The server's completions for what has been typed into a field. */
export type Suggest = (name: string, typed: string) => Promise<string[]>;

export const FormContext = createContext<{ model: FormModel; suggest?: Suggest }>(undefined!);

export interface ControlProps {
  id: string;
  name: string;
  shape: Shape;
  /** Undefined while the field is omitted or null. */
  value?: Value;
  isNull: boolean;
  isInvalid: boolean;
  pointer: string;
  /** The objects around it, each named on a line. */
  trail: string;
  marks?: Violation[];
  onChange(value: Value | undefined): void;
}

/** Undefined when there are none, so that a field with none is not drawn again. */
export function marksWithin(marks: Violation[] | undefined, pointer: string): Violation[] | undefined {
  const own = marks?.filter((mark) => `${mark.pointer}/`.startsWith(`${pointer}/`));
  return own?.length ? own : undefined;
}
