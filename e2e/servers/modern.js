/** The modern server over stdio. `--modern-only` refuses the legacy era; `--delay` starts slowly. */
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import { createModernServer } from './modern-server.js';

const { values: flags } = parseArgs({ options: { delay: { type: 'string' }, 'modern-only': { type: 'boolean' } } });

await sleep(Number(flags.delay ?? 0));
serveStdio(() => createModernServer(), { legacy: flags['modern-only'] ? 'reject' : 'serve' });
