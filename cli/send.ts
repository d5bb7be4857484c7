import { setTimeout as sleep } from 'node:timers/promises';
import { Call } from '../electron/engine/client/call.ts';
import type { Connection } from '../electron/engine/client/connection.ts';
import { Failure, UsageError } from '../electron/engine/failure.ts';
import { lineDiff } from '../shared/compare/line-diff.ts';
import { formatDuration } from '../shared/format.ts';
import { JsonSpan } from '../shared/json/span.ts';
import { asString } from '../shared/json/value.ts';
import { compact, membersOf, objectOf, withMember } from '../shared/json/write.ts';
import { comparableContents } from '../shared/protocol/contents.ts';
import { parseFrame } from '../shared/protocol/message.ts';
import { parseUriTemplate } from '../shared/protocol/uri-template.ts';
import { splitAssignment } from '../shared/servers/command-line.ts';
import { EXIT, type ExitCode, print, printJson, warn } from './output.ts';
import { jsonOfFlag, printReply, progressPrinter } from './reply.ts';
import { type SessionFlags, withServer, type Work } from './session.ts';

interface SendFlags extends SessionFlags {
  params?: string;
  var?: string[];
  raw?: boolean;
  follow?: number;
}

/** How long to listen after something that has no reply of its own. */
const DEFAULT_LISTEN_SECONDS = 2;

function withExpandedUri(params: string | undefined, pairs: string[]): string {
  const template = params && JsonSpan.of(params).get('uri')?.string;
  if (!template) throw new UsageError('--var needs --params with a "uri" that is a template.');
  const { variables, expand } = parseUriTemplate(template);
  const values = pairs.map((pair) => splitAssignment(pair) ?? [pair, '']);
  const unknown = values.find(([name]) => !variables.includes(name!));
  if (unknown)
    throw new UsageError(`The template has no variable ${unknown[0]}; it has ${variables.join(', ') || 'none'}.`);
  const uri = expand(Object.fromEntries(values));
  warn(`The template expands to ${uri}`);
  return objectOf(withMember(membersOf(params), 'uri', JSON.stringify(uri)));
}

const pause = (seconds: number, signal: AbortSignal): Promise<void> =>
  sleep(seconds * 1000, undefined, { signal }).catch(() => {});

/** Prints every frame that comes back, until the one that answers the text. */
function sendRaw(text: string, { follow, timeout }: SendFlags): Work {
  const messages = parseFrame(text)?.messages;
  // Text that is no message is owed an error.
  const owed = messages?.find(({ type }) => type === 'request' || type === 'invalid');
  let isOwedReply = !messages || owed !== undefined;
  const seconds = follow ?? (isOwedReply ? timeout : undefined) ?? DEFAULT_LISTEN_SECONDS;
  const answered = new AbortController();
  let isSent = false;
  let code: ExitCode = EXIT.fine;
  return {
    async run(connection, interrupted) {
      isSent = true;
      let lost: Failure | undefined;
      connection.sendBytes(Buffer.from(text), (failure) => {
        lost = failure;
        answered.abort();
      });
      await pause(seconds, AbortSignal.any([interrupted, answered.signal, connection.closed]));
      connection.closed.throwIfAborted();
      if (lost) throw lost;
      if (isOwedReply && !interrupted.aborted)
        throw new Failure(
          'timeout',
          `No reply came in ${formatDuration(seconds * 1000)}. To wait longer, give ${follow === undefined ? '--timeout' : '--follow'} more seconds.`,
        );
      return code;
    },
    onFrame({ text: received, frame }) {
      if (!isSent) return;
      printJson(compact(received));
      const reply = frame?.messages.find(
        (message) => message.type === 'error' || (message.type === 'result' && message.id === owed?.id),
      );
      if (reply?.type === 'error') code = EXIT.found;
      if (reply) isOwedReply = false;
      if (reply && follow === undefined) answered.abort();
    },
  };
}

/** Reads a subscribed resource again at each update, and prints what changed. */
function changePrinter(connection: Connection): (uri: string) => void {
  const known = new Map<string, string>();
  let turn: Promise<unknown> = Promise.resolve();
  const compare = async (uri: string): Promise<void> => {
    const now = comparableContents(
      (await new Call(connection, 'resources/read', JSON.stringify({ uri }), {}).run()).value(),
    );
    const lines = known.has(uri)
      ? lineDiff(known.get(uri)!, now).map(({ mark, text }) => `${mark} ${text}`)
      : undefined;
    if (lines) print(lines.join('\n') || `${uri} reads the same as before.`);
    known.set(uri, now);
  };
  return (uri) => void (turn = turn.then(() => compare(uri)).catch(() => {}));
}

function sendMessage(method: string, params: string | undefined, flags: SendFlags): Work {
  const follow = flags.follow ?? (method === 'subscriptions/listen' ? DEFAULT_LISTEN_SECONDS : undefined);
  let showChange: ((uri: string) => void) | undefined;
  let isSent = false;
  return {
    async run(connection, signal) {
      isSent = true;
      const listening = follow === undefined ? undefined : pause(follow, AbortSignal.any([signal, connection.closed]));
      if (listening && !flags.json) {
        const span = JsonSpan.of(params ?? '{}');
        showChange = changePrinter(connection);
        const uris =
          method === 'resources/subscribe'
            ? [span.get('uri')]
            : (span.get('notifications')?.get('resourceSubscriptions')?.items ?? []);
        for (const uri of uris.flatMap((one) => one?.string ?? [])) showChange(uri);
      }
      let code: ExitCode = EXIT.fine;
      if (method.startsWith('notifications/')) {
        connection.notify(method, params);
        if (flags.json && !listening) printJson('{}');
      } else {
        // A progress token would add params to a request that was meant to have none.
        const onProgress = params === undefined || method === 'subscriptions/listen' ? undefined : progressPrinter();
        const call = new Call(connection, method, params, { onProgress, signal }).run();
        const reply = await (method === 'subscriptions/listen' ? Promise.race([call, listening]) : call);
        if (reply) code = printReply(reply, flags.json ? 'json' : 'plain');
      }
      if (code === EXIT.fine) await listening;
      connection.closed.throwIfAborted();
      return code;
    },
    onNotification({ method: name, body }, text) {
      if (follow === undefined || !isSent) return;
      printJson(compact(text()));
      if (name === 'notifications/resources/updated') showChange?.(asString(body.uri) ?? '');
    },
  };
}

export async function send(method: string, flags: SendFlags, words: string[]): Promise<ExitCode> {
  if (flags.raw && (flags.params ?? flags.var))
    throw new UsageError('With --raw the text is the whole message, so --params and --var have no place.');
  const given = flags.params === undefined ? undefined : jsonOfFlag('--params', flags.params);
  const params = flags.var ? withExpandedUri(given, flags.var) : given;
  return withServer(flags, words, flags.raw ? sendRaw(method, flags) : sendMessage(method, params, flags));
}
