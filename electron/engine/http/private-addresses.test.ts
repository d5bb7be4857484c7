import { afterEach, expect, test, vi } from 'vitest';
import { Masker } from '../../../shared/secrets/masker.ts';
import { httpTarget } from '../../../shared/servers/settings.ts';
import { Recorder } from '../capture/recorder.ts';
import { AddressGuard } from './address-guard.ts';
import { HttpClient } from './http-client.ts';
import { listenOnLoopback } from './loopback.ts';

afterEach(() => void vi.unstubAllEnvs());

test.each([false, true])(
  'a private address that a public server names is reached only after a yes: %s',
  async (yes) => {
    vi.stubEnv('no_proxy', '*');
    let requests = 0;
    const inner = await listenOnLoopback(0, (_, response) => response.end(String(++requests)));
    const lookups: string[] = [];
    // The public server is only looked up. Nothing connects to it.
    const target = httpTarget('https://public.test/mcp');
    const resolver = async (name: string) => {
      lookups.push(name);
      return [{ address: name === 'public.test' ? '203.0.113.5' : '127.0.0.1', family: 4 }];
    };
    const guard = new AddressGuard(new URL(target.url), async () => yes, resolver);
    const client = new HttpClient(target, new Recorder(new Masker({})), 1, guard);
    const get = () => client.send({ url: new URL(`http://localhost:${inner.port}/meta`), method: 'GET', headers: [] });
    const outcomes = await Promise.allSettled([get(), get()]);
    client.close();
    await inner.close();
    const outcome = yes
      ? { value: { status: 200 } }
      : { reason: { message: expect.stringContaining('did not follow') } };
    expect(outcomes).toMatchObject([outcome, outcome]);
    expect([requests, lookups]).toEqual([yes ? 2 : 0, ['localhost', 'public.test']]);
  },
);
