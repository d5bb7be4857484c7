/** Keeps a token on a server's requests. The flows, and the SDK with them, load only when one is needed. */
import type { HttpTarget } from '../../../shared/servers/settings.ts';
import type { Recorder } from '../capture/recorder.ts';
import type { HttpClient } from '../http/http-client.ts';
import type { TransportListener } from '../transports/transport.ts';
import type { LoginStore } from './login.ts';
import type { SignIn } from './sign-in.ts';

/** How long the browser is waited for. */
export interface SignInPatience {
  ms?: number;
  /** A shorter wait from the first redirect with a wrong state, for when nobody is there to give up. */
  afterStrayMs?: number;
}

export interface AuthContext {
  target: HttpTarget;
  logins: LoginStore;
  client: HttpClient;
  recorder: Recorder;
  conn: number;
  listener: Pick<TransportListener, 'ask' | 'hold' | 'warn'>;
  patience?: SignInPatience;
  /** The connection is closing. */
  signal: AbortSignal;
}

export interface Challenge {
  status: number;
  header: string;
  /** The token that was refused. */
  token?: string;
}

export class Authorizer {
  private signIn: SignIn | undefined;
  private running: Promise<void> | undefined;

  constructor(private readonly context: AuthContext) {}

  async token(mayRenew: boolean): Promise<string | undefined> {
    const { logins, recorder } = this.context;
    const isExpired = (): boolean => (logins.get()?.tokens?.expiresAt ?? Infinity) <= Date.now();
    if (mayRenew) await (isExpired() ? this.refresh() : this.running?.catch(() => {}));
    const { tokens, client } = logins.get() ?? {};
    // A login from the keychain was made in an earlier run, so this one has not seen its secrets.
    const secrets = {
      access_token: tokens?.access,
      refresh_token: tokens?.refresh,
      id_token: tokens?.id,
      client_secret: client?.client_secret,
    };
    for (const [name, secret] of Object.entries(secrets)) if (secret) recorder.masker.add(name, secret);
    return tokens?.access;
  }

  /** Settles when there is a new token to try. */
  async meet(challenge: Challenge): Promise<void> {
    await this.running;
    // Another request may have met the same challenge meanwhile.
    if (challenge.token === this.context.logins.get()?.tokens?.access)
      await this.once((signIn) => signIn.meet(challenge));
  }

  refresh(): Promise<void> {
    return this.once((signIn) => signIn.renew());
  }

  /** Requests that need a token at the same time share one flow, and their timeouts wait for it. */
  private once(flow: (signIn: SignIn) => Promise<void>): Promise<void> {
    const run = async (): Promise<void> =>
      flow((this.signIn ??= new (await import('./sign-in.ts')).SignIn(this.context)));
    return (this.running ??= this.context.listener.hold(run()).finally(() => (this.running = undefined)));
  }
}
