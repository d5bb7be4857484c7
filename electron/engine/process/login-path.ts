import { spawn } from 'node:child_process';

const MARK = '__tapline_path__';
const DEADLINE_MS = 5000;

let asked: Promise<string | undefined> | undefined;

function askShell(): Promise<string | undefined> {
  const shell = process.env.SHELL || '/bin/sh';
  // Interactive as well as login: nvm and its like are set up in the rc file.
  // Its own session keeps the shell from taking over our terminal.
  const child = spawn(shell, ['-i', '-l', '-c', `echo; echo ${MARK}; /usr/bin/env; echo ${MARK}`], {
    stdio: ['ignore', 'pipe', 'ignore'],
    detached: true,
  });
  return new Promise<string | undefined>((resolve) => {
    let output = '';
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      // A whole line, since some shells also put their last argument in a variable.
      const parts = (output += text).split(`\n${MARK}\n`);
      if (parts.length > 2) resolve(/^PATH=(.*)$/m.exec(parts[1]!)?.[1]);
    });
    child.on('error', () => resolve(undefined)).on('close', () => resolve(undefined));
    setTimeout(resolve, DEADLINE_MS, undefined).unref();
  }).finally(() => {
    child.kill('SIGKILL');
    child.stdout.destroy();
  });
}

/** The PATH that a new terminal would have. Undefined on Windows, and when the shell fails or hangs. */
export function loginPath(): Promise<string | undefined> {
  return (asked ??= process.platform === 'win32' ? Promise.resolve(undefined) : askShell());
}
