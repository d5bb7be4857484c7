/** What is known of one run of a server, and the form that a difference between two takes. */
import type { Status } from '../capture/tables.ts';
import type { JsonSpan } from '../json/span.ts';
import type { Identity } from '../protocol/identity.ts';
import { concealTarget } from '../secrets/conceal.ts';
import { PLACEHOLDER } from '../secrets/masker.ts';
import type { Target } from '../servers/settings.ts';
import type { Difference } from './json-diff.ts';

export const MAX_COMPARED_REQUESTS = 1000;

export interface Moment {
  row: number;
  text: string;
}

/** A request of the client's. Its payloads are read only when they are asked for. */
export interface Step {
  row: number;
  method: string;
  /** A tool, a prompt or a URI. */
  subject: string;
  status: Status;
  request(): JsonSpan;
  /** What holds its `result` or `error`. */
  reply(): JsonSpan | undefined;
}

export interface Run {
  name?: string;
  host?: string;
  target?: Target;
  /** The file that the command resolved to. */
  program?: string;
  launchRow?: number;
  path?: string;
  /** Names alone. */
  variables?: string[];
  /** The request that opened the connection, or tried to. */
  opening?: Step;
  identity: Identity;
  askedVersion?: string;
  roots?: string[];
  steps: Step[];
  failure?: Moment;
  /** The first text on stdout that is no message. */
  noise?: Moment;
  /** Its last lines. */
  stderr: string[];
}

export interface RunSide {
  text: string;
  row?: number;
}

export interface RunFact {
  title: string;
  /** A `symptom` is in the traffic; a `cause` could explain one; `minor` seldom does. */
  weight: 'symptom' | 'cause' | 'minor' | 'same';
  /** What it could cause, or what it means. */
  effect: string;
  host: RunSide;
  own: RunSide;
  /** From Tapline's run to the host's. */
  differences?: Difference[];
}

/** One secret may be masked under two labels. */
export const withoutLabels = (text: string): string => text.replace(PLACEHOLDER, '[masked]');

function wordsOf(given: Target): string[] {
  const { target } = concealTarget(given);
  return (target.transport === 'http' ? [target.url] : [target.command, ...target.args]).map(withoutLabels);
}

/** A word of a config may have a gap, such as an input that the host asked for and filled in. */
function fits(known: string, recorded: string): boolean {
  const parts = known.split('[masked]');
  return parts.length === 1 ? known === recorded : recorded.startsWith(parts[0]!) && recorded.endsWith(parts.at(-1)!);
}

/** The same command line, or the same URL. */
export function isSameServer(known: Target | undefined, recorded: Target | undefined): boolean {
  if (!known || known.transport !== recorded?.transport) return false;
  const [ours, theirs] = [wordsOf(known), wordsOf(recorded)];
  return ours.length === theirs.length && ours.every((word, at) => fits(word, theirs[at]!));
}
