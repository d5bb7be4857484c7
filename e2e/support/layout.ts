import { expect, type Page } from '@playwright/test';

/** Nothing scrolls sideways, and no control is cut off by the edge of its pane. */
export async function expectFitting(page: Page, screen: string) {
  const misfits = () =>
    page.evaluate(() => {
      const found: string[] = [];
      const describe = (element: Element) =>
        `${element.tagName}.${element.className} ${element.textContent!.slice(0, 40)}`;
      const overflowOf = (element: Element) => getComputedStyle(element).overflowX;
      for (const element of document.querySelectorAll('body *:not(.monaco-editor *)')) {
        if (!element.checkVisibility()) continue;
        if (/auto|scroll/.test(overflowOf(element)) && element.scrollWidth > element.clientWidth + 1)
          found.push(`scrolls sideways: ${describe(element)}`);
        if (!element.matches('button, input, select, textarea')) continue;
        let pane = element.parentElement!;
        while (pane.parentElement && overflowOf(pane) === 'visible') pane = pane.parentElement;
        if (element.getBoundingClientRect().right > pane.getBoundingClientRect().right + 1)
          found.push(`cut off: ${describe(element)}`);
      }
      return found;
    });
  await expect.configure({ soft: true }).poll(misfits, { message: screen, timeout: 3000 }).toEqual([]);
}
