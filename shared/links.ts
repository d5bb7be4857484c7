export const isLoopbackName = (hostname: string): boolean =>
  /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|\[::1\])$/.test(hostname);

/** The one rule for links: https, or http on this machine. Returns the link as it will be opened. */
export function checkedLink(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopbackName(url.hostname))) return url.href;
  throw new Error(
    `Tapline opens only https links, and http links to this machine. This one is ${JSON.stringify(text.slice(0, 200))}.`,
  );
}
