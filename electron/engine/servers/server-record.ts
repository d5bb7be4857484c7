/** What is kept of one server: its settings, its secrets, its login, and whether the user has approved it. */
import { createHash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { sortedKeys } from '../../../shared/json/value.ts';
import { type Concealed, concealTarget, missingSecrets, revealTarget } from '../../../shared/secrets/conceal.ts';
import type { Masker, Secrets } from '../../../shared/secrets/masker.ts';
import type { ServerSettings, Target } from '../../../shared/servers/settings.ts';
import type { Login, LoginStore } from '../auth/login.ts';
import { maskerFor } from '../capture/target-masker.ts';
import { reasonOf } from '../failure.ts';
import { type SavedServer, saveServer } from './store.ts';
import { withSecretsOf } from './unmask.ts';
import { type Keychain, seal, unseal } from './vault.ts';

export interface RecordHost {
  keychain?: Keychain;
  storageProblem(text: string): void;
  changed(): void;
}

/** Approval is of what would run, so it lapses with any change to the command, its arguments, variables or folder. */
const digestOf = (target: Target): string =>
  createHash('sha256').update(JSON.stringify(target, sortedKeys)).digest('hex');

export class ServerRecord {
  private unsealed: Secrets | undefined;
  private cachedMasker: Masker | undefined;
  /** Boxed, so that having looked and found none is remembered. */
  private login: { value?: Login } | undefined;

  readonly logins: LoginStore = {
    get: () => (this.login ??= { value: unseal<Login>(this.host.keychain, this.saved.sealedLogin) }).value,
    set: (value) => {
      this.login = { value };
      this.remember({ sealedLogin: value && seal(this.host.keychain, value) });
    },
  };

  constructor(
    public saved: SavedServer,
    private readonly host: RecordHost,
  ) {}

  get masker(): Masker {
    return (this.cachedMasker ??= maskerFor(this.concealed));
  }

  get missingSecrets(): string[] {
    return missingSecrets(this.concealed);
  }

  get isApproved(): boolean {
    return this.saved.demo === true || this.saved.approved === digestOf(this.saved.settings.target);
  }

  get revealed(): ServerSettings {
    return { ...this.saved.settings, target: revealTarget(this.concealed) };
  }

  approve(): void {
    this.remember({ approved: digestOf(this.saved.settings.target) });
  }

  /** Placeholders in the settings stand for the secrets already known, or for those given here. */
  configure(settings: ServerSettings, given: Secrets = {}, change: Partial<SavedServer> = {}): void {
    const before = this.concealed;
    const { target, secrets } = concealTarget(settings.target, {}, { ...before.secrets, ...given });
    // What was sealed stays while a placeholder needs it: the keychain may be back next time.
    const kept = missingSecrets({ target, secrets: {} }).length > 0 ? this.saved.sealed : undefined;
    const sealed = (Object.keys(secrets).length > 0 ? seal(this.host.keychain, secrets) : undefined) ?? kept;
    // A token is for one server and one client.
    const signInOf = (one: Target): string =>
      JSON.stringify(one.transport === 'http' && [one.url, one.oauth], sortedKeys);
    const keepsLogin = signInOf(target) === signInOf(before.target);
    // What may run by itself against a test server may not against the real one.
    const isSameServer =
      digestOf(target) === digestOf(before.target) &&
      Object.entries(before.secrets).every(([label, secret]) => secrets[label] === secret);
    // The digest is of placeholders, so it cannot tell that a masked value has changed. One that is no longer known may have.
    const hasOtherSecret = Object.entries(secrets).some(([label, secret]) => secret !== before.secrets[label]);
    const saved = {
      ...this.saved,
      approved: hasOtherSecret ? undefined : this.saved.approved,
      ...change,
      allowedCalls: isSameServer ? this.saved.allowedCalls : undefined,
      settings: { ...settings, target },
      sealed,
      sealedLogin: keepsLogin ? this.saved.sealedLogin : undefined,
    };
    saveServer(saved);
    this.saved = saved;
    this.unsealed = secrets;
    if (digestOf(target) !== digestOf(before.target) || !isDeepStrictEqual(secrets, before.secrets))
      this.cachedMasker = undefined;
    if (!keepsLogin) this.login = {};
    this.host.changed();
  }

  /** The user types these, so filling in what was missing needs no new approval. */
  provideSecrets(given: Secrets): void {
    const { settings, approved } = this.saved;
    const known = this.concealed.secrets;
    const onlyFillsIn = Object.entries(given).every(([label, secret]) => (known[label] ?? secret) === secret);
    this.configure(settings, given, onlyFillsIn ? { approved } : {});
  }

  /** For a change that holds for now even if it cannot be saved. */
  remember(change: Partial<SavedServer>): void {
    this.saved = { ...this.saved, ...change };
    try {
      saveServer(this.saved);
    } catch (error) {
      this.host.storageProblem(`Could not save ${this.saved.settings.name}: ${reasonOf(error)}`);
    }
    this.host.changed();
  }

  /** The window knows a server only as it was recorded, so a name or a choice may hold a placeholder. */
  unmask(json: string): string {
    return withSecretsOf(this.concealed, this.masker, json);
  }

  private get concealed(): Concealed {
    return {
      target: this.saved.settings.target,
      secrets: (this.unsealed ??= unseal<Secrets>(this.host.keychain, this.saved.sealed) ?? {}),
    };
  }
}
