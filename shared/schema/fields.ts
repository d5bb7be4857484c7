/** A schema's top-level properties, for the command line, which has no branches to pick from. */
import type { JsonSpan } from '../json/span.ts';
import { FormModel } from './model.ts';
import type { Option } from './shape.ts';

export interface Field {
  name: string;
  required: boolean;
  /** Of all its branches together. Empty when any of them does not say. */
  types: string[];
  nullable: boolean;
  options: Option[];
  description?: string;
  defaultJson?: string;
}

export function fieldsOf(schema: JsonSpan | undefined): Field[] {
  const model = new FormModel(schema);
  const roots = model.alternatives(model.root);
  const names = new Set(roots.flatMap(({ properties }) => [...properties.keys()]));
  return Array.from(names, (name) => {
    const shapes = roots.flatMap(({ properties }) =>
      properties.has(name) ? model.alternatives(properties.get(name)!) : [],
    );
    const typed = shapes.map(({ control, types }) => (control === 'enum' || control === 'json' ? types : [control]));
    return {
      name,
      required: roots.every(({ required }) => required.has(name)),
      types: typed.some(({ length }, index) => length === 0 && shapes[index]!.control === 'json')
        ? []
        : [...new Set(typed.flat())],
      nullable: shapes.some(({ nullable }) => nullable),
      options: shapes.flatMap(({ options }) => options),
      description: shapes[0]!.description,
      defaultJson: shapes[0]!.defaultJson,
    };
  });
}
