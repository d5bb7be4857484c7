/** Scripts that run inside a page, so that Playwright's own round trips are not timed. They are text, since tsx adds helpers to functions. */

/** The longest gap between the ticks of a fast timer is the longest that its thread was busy. */
export const WATCH_STALLS = `(() => {
  let last = performance.now();
  globalThis.longestStall = 0;
  clearInterval(globalThis.stallTimer);
  globalThis.stallTimer = setInterval(() => {
    globalThis.longestStall = Math.max(globalThis.longestStall, performance.now() - last);
    last = performance.now();
  }, 4);
})()`;

/** An expression for the first element that matches, and has this text if one is given. */
export const element = (selector: string, text?: string): string =>
  text === undefined
    ? `document.querySelector(${JSON.stringify(selector)})`
    : `[...document.querySelectorAll(${JSON.stringify(selector)})].find((one) => one.textContent.trim() === ${JSON.stringify(text)})`;

/** By its id, such as `tools`. */
export const tabOf = (id: string): string => `[role=tab][id$=-trigger-${id}]`;
export const RUN_BUTTON = 'button[aria-keyshortcuts^="Control+Enter"]';

export const shows = (selector: string, text: string): string =>
  `${element(selector)}?.textContent.replaceAll('\\u00a0', ' ').includes(${JSON.stringify(text)})`;

/** Settles after the frame in which the condition first holds. */
export const until = (condition: string): string => `await new Promise((resolve, reject) => {
  const deadline = performance.now() + 180000;
  const check = () => (${condition}) ? setTimeout(resolve) : performance.now() > deadline ? reject(new Error(${JSON.stringify(condition)})) : requestAnimationFrame(check);
  requestAnimationFrame(check);
});`;

/** Tabs act on the press, and buttons on the click. */
export const click = (target: string): string =>
  `for (const type of ['mousedown', 'click']) ${target}.dispatchEvent(new MouseEvent(type, { bubbles: true }));`;

export const type = (target: string, text: string): string =>
  `${target}.focus(); ${target}.select(); document.execCommand(${text ? `'insertText', false, ${JSON.stringify(text)}` : "'delete'"});`;

/** Gives the milliseconds that the statements took. */
export const timed = (...statements: string[]): string =>
  `(async () => { const began = performance.now(); ${statements.join('\n')} return performance.now() - began; })()`;

/** Script, style and layout for each key: what has to fit in a frame. */
export const TIME_KEYS = `(() => {
  globalThis.keyTimes = [];
  let began;
  addEventListener('beforeinput', () => (began = performance.now()), true);
  addEventListener('input', () => queueMicrotask(() => {
    document.body.getBoundingClientRect();
    keyTimes.push(performance.now() - began);
  }));
})()`;

/** Calls the engine as the renderer does. */
export const invoke = (method: string, ...args: unknown[]): string =>
  `(await tapline.invoke(${JSON.stringify(method)}, ${JSON.stringify(args)}).then((answer) => 'error' in answer ? Promise.reject(new Error(answer.error)) : answer.value))`;
