/** Runs every client scenario of the official conformance suite, one at a time, since some are timed. */
import { execFileSync, spawnSync } from 'node:child_process';
import { ensureBuilt } from './lib/project.js';
import { recentNode } from './lib/recent-node.js';
import { fail, ROOT, tool } from './lib/run.js';

ensureBuilt();
const node = recentNode();
const [, suite] = tool('@modelcontextprotocol/conformance', 'conformance');
const listing = execFileSync(node, [suite, 'list', '--client'], { encoding: 'utf8' });
const scenarios =
  process.argv.length > 2
    ? process.argv.slice(2)
    : Array.from(listing.matchAll(/^ +- (\S+)/gm), (match) => match[1] ?? '');
if (scenarios.length === 0) fail(`The suite lists no scenarios:\n${listing}`);

const env = { ...process.env, TAPLINE_NODE: process.execPath };
const failed = scenarios.filter((scenario) => {
  const args = [suite, 'client', '--scenario', scenario, '--command', 'node e2e/conformance/client.js'];
  const { status, stdout, stderr } = spawnSync(node, args, { cwd: ROOT, env, encoding: 'utf8' });
  const tally = /Passed: [1-9]\d*\/\d+, 0 failed, 0 warnings/.exec(stdout + stderr)?.[0];
  const passed = status === 0 && tally !== undefined;
  console.log(passed ? `ok      ${scenario} (${tally})` : `FAILED  ${scenario}\n${stdout}${stderr}`);
  return !passed;
});
console.log(`${scenarios.length - failed.length} passed, ${failed.length} failed`);
process.exitCode = failed.length > 0 ? 1 : 0;
