/** The types of JSON Schema. */
export const TYPES = ['null', 'boolean', 'object', 'array', 'number', 'integer', 'string'];

/** An integer is a number too. */
export const allowsType = (types: string[], type: string): boolean =>
  types.includes(type) || (type === 'integer' && types.includes('number'));

export const isType = (value: unknown): boolean => TYPES.includes(value as string);
