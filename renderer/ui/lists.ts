export const toggled = <T>(list: T[], item: T): T[] =>
  list.includes(item) ? list.filter((one) => one !== item) : [...list, item];

/** The nearest index that a list of this length has. */
export const nearestIndex = (index: number, length: number): number => Math.max(0, Math.min(length - 1, index));
