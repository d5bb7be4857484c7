/** When the control that has the focus is removed or disabled, the focus moves to what was around it. */
const CURRENT_TAB = '[role=tab][aria-selected=true]';
const CONTROLS = ':is(input, textarea, select, button, summary, [tabindex="0"]):not(:disabled, [tabindex="-1"])';

/** The control that last had the focus, then its ancestors. */
let trail: Element[] = [];

const isLost = (): boolean => trail.length > 0 && (!trail[0]!.isConnected || trail[0]!.matches(':disabled'));

function recover(): void {
  if (!isLost() || ![document.body, trail[0]].includes(document.activeElement!)) return;
  for (const around of trail.filter(({ isConnected }) => isConnected)) {
    const heir = around.querySelector<HTMLElement>(CURRENT_TAB) ?? around.querySelector<HTMLElement>(CONTROLS);
    heir?.focus({ preventScroll: true });
    if (heir === document.activeElement) return;
  }
}

addEventListener('focusin', (event) => (trail = event.composedPath().filter((node) => node instanceof Element)));
// A click on plain text gives the focus up on purpose.
addEventListener('pointerdown', ({ target }) => trail[0]?.contains(target as Node) || (trail = []), true);
// A frame later, so that whoever has a better place for the focus goes first.
new MutationObserver(() => isLost() && requestAnimationFrame(recover)).observe(document.body, {
  subtree: true,
  childList: true,
  attributeFilter: ['disabled'],
});
