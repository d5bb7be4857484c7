/** The client that the conformance suite tests: Tapline's command line, with the flags that a user would give. */
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const here = (file) => fileURLToPath(new URL(file, import.meta.url));
const scenario = process.env.MCP_CONFORMANCE_SCENARIO;
const context = JSON.parse(process.env.MCP_CONFORMANCE_CONTEXT ?? '{}');
const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'tapline-'));
const keyFile = path.join(scratch, 'key.pem');
if (context.private_key_pem) fs.writeFileSync(keyFile, context.private_key_pem);

const flags = Object.entries({
  '--url': process.argv.at(-1),
  '--client-metadata-url': 'https://conformance-test.local/client-metadata.json',
  '--grant': context.idp_id_token
    ? 'identity_assertion'
    : scenario.includes('client-credentials') && 'client_credentials',
  '--client-id': context.client_id,
  '--client-secret': context.client_secret,
  '--client-key': context.private_key_pem && keyFile,
  '--idp-token-endpoint': context.idp_token_endpoint,
  '--idp-client-id': context.idp_client_id,
  '--id-token': context.idp_id_token,
  '--elicit': 'accept',
}).flatMap(([flag, value]) => (value ? [flag, value] : []));

function tapline(...args) {
  const env = { ...process.env, TAPLINE_HOME: scratch, BROWSER: here('../support/browser.js') };
  const node = process.env.TAPLINE_NODE ?? process.execPath;
  return spawnSync(node, [here('../../out/main/cli.cjs'), ...args, '--json', ...flags], {
    env,
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'inherit'],
  });
}

// A call lists the tools first when it has a key=value to type, so one run does both.
const CALLS = {
  tools_call: ['add_numbers', 'a=2', 'b=3'],
  'elicitation-sep1034-client-defaults': ['test_client_elicitation_defaults'],
  'sse-retry': ['test_reconnection'],
};
const call = scenario.startsWith('auth/') ? ['test-tool', 'note=conformance'] : CALLS[scenario];
const { status } = call ? tapline('call', ...call) : tapline('list');
fs.rmSync(scratch, { recursive: true });
process.exit(status);
