/**
 * Masks what looks like a secret in traffic that nobody has named the secrets of. Everything goes through it twice:
 * once to be learned, so that a secret is also masked where it stood before the place that gave it away.
 */
import { plural } from '../format.ts';
import type { Target } from '../servers/settings.ts';
import { concealTarget } from './conceal.ts';
import { type Found, kindOfName } from './credentials.ts';
import { concealIn, type Concealer, isJson } from './in-json.ts';
import { concealInHead, opensPrivateKey } from './in-text.ts';
import { ManySecrets } from './many-secrets.ts';
import { freeLabel, labelsIn, Masker, MIN_HUNTED_LENGTH, placeholderOf } from './masker.ts';
import { looksGenerated } from './plain-words.ts';

/** Each secret that is hunted in every spelling slows the search, so later ones are hunted in the usual few. */
const MAX_IN_EVERY_SPELLING = 8;
const MAX_REMEMBERED = 200_000;
const MAX_HUNTED_LENGTH = 20_000;

/** Hunting for `password`, or for a cookie such as `disabled`, would garble ordinary text. */
function isWorthHunting({ kind, secret }: Found): boolean {
  if (
    secret.length < MIN_HUNTED_LENGTH ||
    secret.length > MAX_HUNTED_LENGTH ||
    /^(?:password|passphrase|credentials?|authorization)$/i.test(secret)
  )
    return false;
  return kind !== 'cookie' || looksGenerated(secret);
}

function tally(kinds: Iterable<string>): string[] {
  const counts = new Map<string, number>();
  for (const kind of kinds) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  return Array.from(counts, ([kind, count]) => plural(count, kind));
}

export class SecretScanner {
  private readonly learned = new Map<string, Found & { label?: string }>();
  /** The labels that the traffic already has, which stand for other secrets. */
  private readonly taken = new Set<string>();
  private readonly lastNumbers = new Map<string, number>();
  /** Kinds by label: of the secrets that have a label, and of those that were replaced. */
  private readonly labelled = new Map<string, string>();
  private readonly replaced = new Map<string, string>();
  private masker: Masker | undefined;
  private others: ManySecrets | undefined;
  private isInsideKey = false;
  private readonly concealer: Concealer = { keep: (found) => this.keep(found), decoded: (text) => this.text(text) };

  /** Ends the first pass. Until then, what the methods return is of no use. */
  startMasking(): void {
    const secrets = [...this.learned.values()].filter(isWorthHunting);
    this.masker = new Masker({});
    for (const found of secrets.slice(0, MAX_IN_EVERY_SPELLING)) {
      const label = this.labelOf(found);
      for (const secret of [found.secret, ...(found.parts ?? [])])
        this.labelled.set(this.masker.add(label, secret), found.kind);
    }
    const owners = new Map(
      secrets
        .slice(MAX_IN_EVERY_SPELLING)
        .flatMap((found) => [found.secret, ...(found.parts ?? [])].map((secret) => [secret, found] as const))
        .filter(([secret]) => secret.length >= MIN_HUNTED_LENGTH),
    );
    if (owners.size > 0) this.others = new ManySecrets([...owners.keys()], (secret) => this.keep(owners.get(secret)!));
    this.isInsideKey = false;
  }

  /** JSON, or any other text. */
  text(text: string): string {
    return this.hunt(text, concealIn(text, this.concealer));
  }

  head(head: string): string {
    return this.hunt(head, concealInHead(head, this.concealer.keep));
  }

  /** A line of a stream, which may be one of a private key's. */
  line(line: string): string {
    const isKeyLine = this.isInsideKey && /^\s*[A-Za-z\d+/]+=*\s*$/.test(line);
    this.isInsideKey = isKeyLine || opensPrivateKey(line);
    return isKeyLine
      ? this.keep({ kind: 'private key line', name: 'private-key', secret: line.trim() })
      : this.text(line);
  }

  target(target: Target): Target {
    const concealed = concealTarget(target);
    let json = JSON.stringify(concealed.target);
    for (const [name, secret] of Object.entries(concealed.secrets)) {
      const placeholder = this.keep({ kind: kindOfName(name) ?? 'credential', name, secret });
      json = json.replaceAll(placeholderOf(name), placeholder);
    }
    return JSON.parse(this.text(json)) as Target;
  }

  /** How many different secrets of each kind the first pass found, such as `2 passwords`. */
  get found(): string[] {
    return tally(Array.from(this.learned.values(), ({ kind }) => kind));
  }

  /** The same for those that the second pass has replaced. */
  get masked(): string[] {
    return tally(this.replaced.values());
  }

  private keep(found: Found): string {
    if (!this.masker) {
      // The clone lets go of the frame, which a slice of it would hold in memory.
      if (!this.learned.has(found.secret) && this.learned.size < MAX_REMEMBERED) {
        const own = structuredClone(found);
        this.learned.set(own.secret, own);
      }
      return placeholderOf('learned');
    }
    const known = this.learned.get(found.secret);
    const label = known ? this.labelOf(known) : 'secret';
    this.replaced.set(label, (known ?? found).kind);
    return placeholderOf(label);
  }

  private labelOf(found: Found & { label?: string }): string {
    const base = freeLabel({}, found.name, found.secret);
    while (found.label === undefined) {
      const number = (this.lastNumbers.get(base) ?? 0) + 1;
      const label = number === 1 ? base : `${base}.${number}`;
      this.lastNumbers.set(base, number);
      if (!this.taken.has(label) && !this.labelled.has(label)) this.labelled.set((found.label = label), found.kind);
    }
    return found.label;
  }

  private hunt(original: string, text: string): string {
    const { masker } = this;
    if (!masker) {
      if (original.includes('[masked:')) for (const label of labelsIn(original)) this.taken.add(structuredClone(label));
      return text;
    }
    let masked = masker.text(text);
    if (masked !== text && isJson(text)) masked = masker.json(text);
    if (masked !== text)
      for (const label of labelsIn(masked))
        if (this.labelled.has(label)) this.replaced.set(label, this.labelled.get(label)!);
    if (!this.others?.isIn(masked)) return masked;
    return isJson(masked) ? this.others.json(masked) : this.others.text(masked);
  }
}
