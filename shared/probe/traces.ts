/** Recognises stack traces, and the messages of exceptions that nobody meant to throw. */
import { tokensOf } from '../json/write.ts';

/** Each matches one frame. Every repeat is bounded, since the text is a server's. */
const FRAMES: [runtime: string, frame: RegExp][] = [
  ['Python', /File "[^"\n]{1,300}", line \d+, in [\w<>.]{1,100}/g],
  [
    'Java',
    /\bat [\w$./@<>-]{1,300}\((?:[\w$]{1,100}\.(?:java|kt|scala|groovy|clj):\d+|Native Method|Unknown Source)\)/g,
  ],
  [
    '.NET',
    /(?:\bat [\w.`<>+[\]|,]{1,300}\([^()\n]{0,300}\) in [^\n]{1,300}:line \d+|^ {3}at \w{1,100}\.[\w.`<>+[\]|,]{1,300}\([^()\n]{0,300}\)\r?$)/gm,
  ],
  ['Rust', /panicked at [^\n]{0,300}\.rs:\d+|\bat [^\s]{1,300}\.rs:\d+:\d+/g],
  [
    'JavaScript',
    /\bat (?:[^\n()]{1,200} \()?(?:async )?(?:file:|node:|\/|[A-Za-z]:\\|[\w.-]{1,100}(?:\/|\.[cm]?[jt]sx?\b))[^\n()]{0,300}?:\d+:\d+/g,
  ],
  ['Go', /(?<=^\t)[^\s]{1,300}\.go:\d+(?= \+0x|\r?$)/gm],
  ['Ruby', /\.rb:\d+:in [`'][^\n']{1,200}'/g],
  ['PHP', /#\d+ [^\n]{1,300}\.php\(\d+\): /g],
];

const RUNTIME_ERROR =
  /Cannot (?:read|set) propert(?:y|ies) (?:'\w{1,80}' )?of (?:undefined|null)|Cannot destructure property|Cannot convert undefined or null| is not (?:a function|iterable)\b|Maximum call stack size exceeded|Invalid (?:array|string) length|'\w{1,80}' object (?:has no attribute|is not (?:subscriptable|iterable|callable))|(?:list|string|tuple) index out of range|unsupported operand type|maximum recursion depth|codec can't (?:en|de)code|URI malformed|Invalid time value|invalid literal for int\(\)|(?<=Error executing tool \S{1,128}: )(?:float |integer )?(?:division|modulo|division or modulo) by zero|ZeroDivisionError|NullPointerException|IndexOutOfBoundsException|Object reference not set to an instance|nil pointer dereference|called `\w+::unwrap\(\)`/;

const MAX_SEARCHED = 200_000;

/** The strings of JSON text, a line each. JSON inside them is opened too. */
export function textsIn(json: string): string {
  const texts: string[] = [];
  let length = 0;
  for (const [token] of tokensOf(json)) {
    if (!token.startsWith('"')) continue;
    const text = JSON.parse(token) as string;
    // An error often quotes a huge argument before its trace.
    const ends =
      text.length > MAX_SEARCHED / 4 ? `${text.slice(0, MAX_SEARCHED / 8)}\n${text.slice(-MAX_SEARCHED / 8)}` : text;
    texts.push(
      /^\s*[{[]/.test(ends)
        ? ends.replace(/\\(["\\nt])/g, (_, char: string) => JSON.parse(`"\\${char}"`) as string)
        : ends,
    );
    if ((length += ends.length) > MAX_SEARCHED) break;
  }
  return texts.join('\n');
}

export interface Trace {
  runtime: string;
  /** Where it was thrown. */
  frame: string;
}

/** Frames that `sent` holds are an echo, and no leak. */
export function traceIn(text: string, sent: string = ''): Trace | undefined {
  for (const [runtime, pattern] of FRAMES) {
    const frames = (text.match(pattern) ?? []).filter((frame) => !sent.includes(frame));
    const own = frames.filter((frame) => !/node:|node_modules|site-packages|\/runtime\//.test(frame));
    const frame = (own.length > 0 ? own : frames).at(runtime === 'Python' ? -1 : 0);
    if (frame) return { runtime, frame: frame.trim() };
  }
  const heading = /Traceback \(most recent call last\):/.exec(text)?.[0];
  return heading && !sent.includes(heading) ? { runtime: 'Python', frame: heading } : undefined;
}

export function runtimeErrorIn(text: string, sent: string): string | undefined {
  const found = RUNTIME_ERROR.exec(text)?.[0];
  return found && !sent.includes(found) ? found.trim() : undefined;
}
