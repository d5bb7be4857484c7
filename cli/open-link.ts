import { spawn } from 'node:child_process';
import { checkedLink } from '../shared/links.ts';

const OPENERS: Partial<Record<NodeJS.Platform, string[]>> = {
  darwin: ['open'],
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

/** Never through a shell. The link has been printed too, so a failure here needs no word. */
export function openLink(url: string): void {
  const [command, ...args] = process.env.BROWSER ? [process.env.BROWSER] : (OPENERS[process.platform] ?? ['xdg-open']);
  spawn(command!, [...args, checkedLink(url)], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}
