/** Follows one launch or connection, and reports each cause on the record that shows it. */
import { type CaptureRecord, evidenceOf, isFailure } from '../../capture/record.ts';
import { clip, withoutColours } from '../../format.ts';
import { asArray, asObject, asString } from '../../json/value.ts';
import type { Seen, Watching } from '../rule.ts';
import { fixFor } from './advice.ts';
import { causeOfFailure, causeOfUnanswered, causeOfWarning } from './event-causes.ts';
import { type Language, languageOfCommand, languageOfOutput } from './language.ts';
import { causeOfNoise, isFramingHeader, runsScript } from './noise.ts';
import { CODE_PAGE_ERROR } from './process-causes.ts';
import { type Cause, RULES } from './rules.ts';

const KEPT_LINES = 60;
const KEPT_LINE_LENGTH = 400;
const MAX_MESSAGE_LENGTH = 2000;
const MAX_QUOTED = 200;
/** A reply that comes this soon after stdin closed was freed by that. A later one may just be slow. */
const FLUSH_AT_EOF_MS = 500;
/** Only the first 64 kB of a frame over the limit are recorded, and they are no JSON. */
const CUT_FRAME_LENGTH = 16_000;
/** Loopback is left out: nobody expects the cloud to reach it. */
const PRIVATE_HOST =
  /^(?:10\.\d{1,3}|192\.168|172\.(?:1[6-9]|2\d|3[01]))\.\d{1,3}\.\d{1,3}$|^\[f[cd][\da-f]{2}:|\.(?:local|internal|lan)$/;

export class RunWatcher {
  /** The last lines of stderr and of stray stdout. */
  private readonly output: string[] = [];
  private words: string[];
  private commandLanguage: Language | undefined;
  private outputLanguage: Language | undefined;
  private isHttp: boolean;
  private isPastHandshake = false;
  private wasSilent = false;
  private closedAt: number | undefined;
  private hasFramingHeaders = false;
  private hasCodePageFinding = false;
  private followsNoise = false;
  /** Lines of a block that opened with a lone brace, which is reported once. */
  private block: 'undecided' | 'reported' | undefined;

  constructor(private readonly watching: Watching) {
    const { target } = watching;
    this.isHttp = target?.transport === 'http';
    this.words = target?.transport === 'stdio' ? [target.command, ...target.args] : [];
    this.commandLanguage = languageOfCommand(this.words);
  }

  frame({ record, message }: Seen): void {
    if (record.from === 'client') {
      this.isPastHandshake ||= message?.method !== 'initialize' && message?.method !== 'server/discover';
      return;
    }
    this.followsNoise = false;
    this.block = undefined;
    if (this.isHttp || record.exchange !== undefined) return;
    if (this.wasSilent && this.closedAt !== undefined && record.t - this.closedAt < FLUSH_AT_EOF_MS) {
      this.wasSilent = false;
      this.report(
        { name: 'stuck-in-buffer' },
        'The server was silent until the timeout, and answered as soon as its stdin closed.',
      );
    } else if (record.end === '' && !this.hasFramingHeaders) {
      this.report({ name: 'wrong-framing' }, 'No line feed follows this message, and a host waits for one.');
    }
  }

  stderr(record: CaptureRecord): void {
    const line = this.keep(record.raw ?? '');
    if (this.hasCodePageFinding || (record.base64 === undefined && !CODE_PAGE_ERROR.test(line))) return;
    this.hasCodePageFinding = true;
    const message = line
      ? `The server reports: ${clip(line.trim(), MAX_QUOTED)}`
      : 'The server wrote bytes to stderr that are not UTF-8.';
    this.report({ name: 'code-page-on-stderr' }, message);
  }

  noise(record: CaptureRecord): void {
    if (record.from !== 'server' || this.isHttp || record.exchange !== undefined) return;
    const text = record.raw ?? '';
    // A BOM and an oversized frame have findings of their own.
    if (text === '\ufeff' || (record.end === '' && text.length > CUT_FRAME_LENGTH)) return;
    const { followsNoise } = this;
    this.followsNoise = true;
    const line = this.keep(text);
    if (record.base64 !== undefined) {
      this.report({ name: 'stdout-text' }, 'The server printed bytes to stdout that are neither a message nor UTF-8.');
    } else if (!line.trim()) {
      // Blank lines around other stray text are part of it.
      if (!followsNoise && record.end !== '' && !runsScript(this.words))
        this.report({ name: 'stdout-blank-line' }, 'The server printed a blank line to stdout.');
    } else if (isFramingHeader(line)) {
      this.hasFramingHeaders = true;
      this.report(
        { name: 'wrong-framing' },
        'The server puts headers before its messages, as a language server does. MCP has none on stdio.',
      );
    } else if (!this.takeBlockLine(line)) {
      this.report(
        causeOfNoise(line, this.words),
        `The server printed text to stdout: ${JSON.stringify(clip(line, MAX_QUOTED))}`,
      );
    }
  }

  event(record: CaptureRecord): void {
    const message = clip(record.raw ?? '', MAX_MESSAGE_LENGTH);
    const data = asObject(record.data);
    if (isFailure(record)) return this.failure(record, message);
    switch (record.event) {
      case 'warning':
        return this.report(causeOfWarning(message), message);
      case 'launch':
        return this.launched(record);
      case 'connect':
        return this.connected(asString(data.url) ?? '');
      case 'signal':
        // A host's signal may have any reason.
        return data.by === 'host' ? undefined : this.signalled(message);
      case 'close':
        this.closedAt = record.t;
        return;
      case 'unanswered': {
        const cause = this.isPastHandshake && !data.cancelled ? causeOfUnanswered(message) : undefined;
        if (cause) this.report(cause, message);
      }
    }
  }

  private failure(record: CaptureRecord, message: string): void {
    // A capture that was cut down may have the stderr only as evidence.
    const lastStderr = evidenceOf(record).find(([label]) => label === 'Last stderr')?.[1];
    if (lastStderr && this.output.length === 0) for (const line of lastStderr.split('\n', KEPT_LINES)) this.keep(line);
    const cause = causeOfFailure(record, message, { isHttp: this.isHttp, words: this.words, output: this.output });
    this.wasSilent = cause.name === 'no-answer' && message.includes('timed out');
    this.report(cause, message);
  }

  private launched(record: CaptureRecord): void {
    const { file, args, after } = asObject(record.data);
    this.isHttp = false;
    if (typeof file === 'string') {
      this.words = [file, ...asArray(args).filter((arg) => typeof arg === 'string')];
      this.commandLanguage = languageOfCommand(this.words) ?? this.commandLanguage;
    }
    const paths = evidenceOf(record).find(([label]) => label === 'Relative paths')?.[1];
    if (!paths || after) return;
    const listed = clip(paths, 2 * MAX_QUOTED).replaceAll('\n', '; ');
    this.report({ name: 'relative-path' }, `The command has paths that hold only in its working folder: ${listed}`);
  }

  private connected(url: string): void {
    this.isHttp = true;
    const host = URL.canParse(url) ? clip(new URL(url).hostname, KEPT_LINE_LENGTH) : '';
    if (PRIVATE_HOST.test(host))
      this.report({ name: 'private-address' }, `${host} can be reached only from its own network.`);
  }

  private signalled(message: string): void {
    // A server that is stopped while it starts has had no chance to see its stdin close.
    if (!this.isPastHandshake) return;
    this.report({ name: message.includes('after its stdin closed') ? 'ignores-eof' : 'left-running' }, message);
  }

  /** Whether the line belongs to something indented over several lines. Its second line tells a message from a print. */
  private takeBlockLine(line: string): boolean {
    if (line.trimEnd() === '{') {
      this.block = 'undecided';
      return true;
    }
    if (!this.block) return false;
    if (this.block === 'undecided') {
      if (/^\s{0,16}"(?:jsonrpc|id|result|error|method)"\s?:/.test(line))
        this.report({ name: 'wrong-framing' }, 'The server spreads a JSON message over several lines.');
      else
        this.report(
          { name: 'stdout-text' },
          `The server printed an object to stdout, beginning ${JSON.stringify(clip(line.trim(), MAX_QUOTED))}`,
        );
      this.block = 'reported';
      return true;
    }
    const isInside = /^[\s}]/.test(line);
    if (!/^\s/.test(line)) this.block = undefined;
    return isInside;
  }

  private keep(text: string): string {
    const line = withoutColours(text.slice(0, KEPT_LINE_LENGTH));
    if (this.output.push(line) > KEPT_LINES) this.output.shift();
    const needsLanguage = !this.commandLanguage || this.commandLanguage === 'docker';
    if (needsLanguage) this.outputLanguage ??= languageOfOutput(line);
    return line;
  }

  private report(cause: Cause, message: string): void {
    const rule = RULES[cause.name];
    const languages = [this.outputLanguage, this.commandLanguage].filter((language) => language !== undefined);
    this.watching.report(rule, { message: message || rule.title, fix: fixFor(cause, languages) });
  }
}
