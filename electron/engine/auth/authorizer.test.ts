import { expect, test } from 'vitest';
import { Masker } from '../../../shared/secrets/masker.ts';
import { Recorder } from '../capture/recorder.ts';
import { type AuthContext, Authorizer } from './authorizer.ts';
import { loginsInMemory } from './login.ts';

test('each secret of a login from an earlier run is masked before the first request', async () => {
  const recorder = new Recorder(new Masker({}));
  const logins = loginsInMemory();
  logins.set({
    discovery: { issuer: 'https://as.test' },
    client: { client_id: 'me', client_secret: 'canary-1' },
    clientSource: 'registered',
    tokens: { access: 'canary-2', refresh: 'canary-3', id: 'canary-4', scopeSource: '' },
  });
  expect(await new Authorizer({ logins, recorder } as AuthContext).token(true)).toBe('canary-2');
  expect(recorder.masker.text('canary-1 canary-2 canary-3 canary-4')).toBe(
    '[masked:client_secret] [masked:access_token] [masked:refresh_token] [masked:id_token]',
  );
});
