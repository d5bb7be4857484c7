import type { Rectangle } from 'electron';

const FIRST_SIZE = { width: 1440, height: 860 };

const overlap = (a: Rectangle, b: Rectangle): number =>
  Math.max(0, Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x)) *
  Math.max(0, Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y));

/** Wholly on the display that held most of it. If that has gone, in the middle of the first. */
export function placeOnScreen(saved: Rectangle | undefined, areas: Rectangle[]): Rectangle {
  const area = (saved ? areas.toSorted((a, b) => overlap(saved, b) - overlap(saved, a)) : areas)[0]!;
  const width = Math.min((saved ?? FIRST_SIZE).width, area.width);
  const height = Math.min((saved ?? FIRST_SIZE).height, area.height);
  const isThere = saved !== undefined && overlap(saved, area) > 0;
  const start = (axis: 'x' | 'y', room: number): number =>
    area[axis] + (isThere ? Math.max(0, Math.min(room, saved[axis] - area[axis])) : Math.floor(room / 2));
  return { x: start('x', area.width - width), y: start('y', area.height - height), width, height };
}
