/** What every rule is made of. A rule reads tools or records, and never calls anything. */
import type { CaptureRecord } from '../capture/record.ts';
import type { JsonObject } from '../json/value.ts';
import type { Verdict } from '../schema/validate.ts';
import type { Target } from '../servers/settings.ts';
import type { TargetId } from '../targets/ids.ts';

export const LEVELS = ['error', 'warning', 'note'] as const;
export type Level = (typeof LEVELS)[number];

export interface Rule {
  /** Such as `schema/dangling-ref`. People put it in their settings, so it never changes. */
  id: string;
  severity: Level;
  /** What is wrong, in a few words. */
  title: string;
  fix: string;
  /** The URL of the specification's page, or of the vendor's. */
  source: string;
}

/** One place where a rule fired. */
export interface Found {
  message: string;
  /** Advice for this case, in place of the rule's. */
  fix?: string;
  tool?: string;
  /** Into the tool's definition for a rule about tools, or else into the message. */
  pointer?: string;
  /** For a rule about targets: those that it concerns, and whether they fail or only change what they get. */
  targets?: TargetId[];
  effect?: 'rejected' | 'altered';
  /** Its source is outdated or contradicted, so it is never an error. */
  isDoubtful?: boolean;
}

export type Report = (rule: Rule, found: Found) => void;

/** Gives each rule of a table its id, from the group and its key. */
export function rulesOf<Name extends string>(group: string, table: Record<Name, Omit<Rule, 'id'>>): Record<Name, Rule> {
  const rules = Object.entries<Omit<Rule, 'id'>>(table).map(([name, rule]) => [
    name,
    { id: `${group}/${name}`, ...rule },
  ]);
  return Object.fromEntries(rules) as Record<Name, Rule>;
}

const ofLevel =
  (severity: Level) =>
  (title: string, fix: string, source: string): Omit<Rule, 'id'> => ({ severity, title, fix, source });
export const error = ofLevel('error');
export const warning = ofLevel('warning');
export const note = ofLevel('note');

/** One entry of `tools/list`, however wrong. */
export interface Tool {
  /** `#3` for the third entry, if it has none. */
  name: string;
  /** Empty when the entry is not an object. */
  value: JsonObject;
  json: string;
}

export interface Catalog {
  tools: Tool[];
  /** The name that the user gave the server, which hosts put before its tools' names. */
  serverName: string;
  /** The name that the server gave itself. */
  announcedName?: string;
  instructions?: string;
  /** Undefined for a plain file of tools. */
  revision?: string;
}

/** Runs a server's patterns, under a deadline. It costs a millisecond or so, so it is kept for when nothing cheaper will do. */
export type Validate = (schema: string, json: string) => Verdict;

export type CatalogCheck = (catalog: Catalog, report: Report) => void;

/** A record, or one message of a batch, with what the timeline knows of it. */
export interface Seen {
  record: CaptureRecord;
  text: string;
  /** A frame's message. Undefined when it is not an object, or is over 20 MB. */
  message?: JsonObject;
  /** For a reply: the request that it answers, and how long that took. */
  request?: JsonObject;
  ms?: number;
  /** The tool of a `tools/call`, on the request and on its reply. */
  tool?: string;
  /** The revision in force on this connection, once it is known. */
  revision?: string;
}

export interface Watching {
  target?: Target;
  /** What is reported is put down to the record that is being seen. */
  report: Report;
  validate: Validate;
  /** As it was last listed. */
  toolNamed(name: string): Tool | undefined;
}

/** Is given every record of a capture in order, the client's and the server's, through all its restarts. */
export type Observer = (watching: Watching) => (seen: Seen) => void;

/** The rules of one subject, and what runs them. */
export interface RuleSet {
  name: string;
  rules: Rule[];
  checkCatalog?: CatalogCheck;
  observe?: Observer;
}

export const SPEC = 'https://modelcontextprotocol.io/specification/2026-07-28';
export const LEGACY_SPEC = 'https://modelcontextprotocol.io/specification/2025-11-25';
