import { formatBytes } from '../../shared/format.ts';

export function whenOf(time: number): string {
  const date = new Date(time);
  if (date.toDateString() === new Date().toDateString()) return date.toTimeString().slice(0, 5);
  return date.toLocaleDateString(undefined, { month: 'short', day: 'numeric' });
}

export const sizeOf = (files: { bytes: number }[]): string =>
  formatBytes(files.reduce((sum, { bytes }) => sum + bytes, 0));
