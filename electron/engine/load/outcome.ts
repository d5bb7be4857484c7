import type { Outcome } from '../../../shared/load/report.ts';
import { describeError } from '../../../shared/protocol/message.ts';
import type { Reply } from '../client/peer.ts';
import { Failure } from '../failure.ts';

/** How one call ended, with the message if it failed. */
export function outcomeOf(ending: Reply | Failure): [Outcome, string?] {
  if (ending instanceof Failure) return [ending.stage === 'timeout' ? 'timeout' : 'noReply', ending.message];
  if (ending.failed) return ['rpcError', describeError(ending.body)];
  if (ending.body.isError === true) {
    const blocks = ending.value().get('content')?.items ?? [];
    return ['toolError', blocks.find((block) => block.get('text')?.string)?.get('text')?.string ?? 'It gave no text.'];
  }
  const isObject = 'content' in ending.body || ending.value().type === 'object';
  return isObject ? ['ok'] : ['rpcError', 'The result is not an object.'];
}
