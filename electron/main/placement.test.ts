import { expect, test } from 'vitest';
import { placeOnScreen } from './placement.ts';

const box = (x: number, y: number, width: number, height: number) => ({ x, y, width, height });
const LAPTOP = box(0, 25, 1280, 775);
const LEFT = box(-1920, 0, 1920, 1080);

test.each([
  ['a first window fits a small screen', undefined, [LAPTOP], LAPTOP],
  ['a window stays on its display', box(-1500, 50, 1400, 900), [LAPTOP, LEFT], box(-1500, 50, 1400, 900)],
  ['its display has gone', box(-1500, 50, 1000, 675), [LAPTOP], box(140, 75, 1000, 675)],
  ['its title bar is out of reach', box(1200, -300, 1000, 600), [LAPTOP], box(280, 25, 1000, 600)],
])('%s', (_name, saved, areas, expected) => {
  expect(placeOnScreen(saved, areas)).toEqual(expected);
});
