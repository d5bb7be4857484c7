/** What the protocol asks of a conversation, beyond each frame being valid JSON-RPC. */
import type { RuleSet } from '../rule.ts';
import { watchCapabilities } from './capabilities.ts';
import { watchHandshake } from './handshake.ts';
import { watchHttp } from './http.ts';
import { watchNumbers } from './numbers.ts';
import { watchPaging } from './paging.ts';
import { watchProgress } from './progress.ts';
import { watchErrors, watchMissingReplies } from './replies.ts';
import { watchResults } from './results.ts';
import { WIRE } from './rules.ts';
import { watchToolCalls } from './tool-calls.ts';
import { perConnection } from './watch.ts';

export const WIRE_RULES: RuleSet = {
  name: 'Wire',
  rules: Object.values(WIRE),
  observe: perConnection([
    watchMissingReplies,
    watchErrors,
    watchHandshake,
    watchCapabilities,
    watchResults,
    watchToolCalls,
    watchPaging,
    watchProgress,
    watchHttp,
    watchNumbers,
  ]),
};
