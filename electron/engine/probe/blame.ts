/** Finds the call that brought a server down, which need not be the one that was open at the time. */
import type { Sent } from './caller.ts';

/** Sends the calls to a fresh server, waits that long, and says whether it went down again. */
export type Trial = (calls: Sent[], settleMs: number) => Promise<boolean>;

const MARGIN_MS = 200;
const MAX_DELAY_MS = 3000;
const GROWTH = 6;

/** Ever larger groups are tried, going back in time, so the work grows with the delay and not with the run. */
export async function blame(
  recent: Sent[],
  at: number,
  trial: Trial,
): Promise<{ culprit: Sent; settleMs: number } | undefined> {
  for (let from = 0, size = 1; from < recent.length; from += size, size *= GROWTH) {
    if (from > 1 && at - recent[from]!.at > MAX_DELAY_MS) break;
    let suspects = recent.slice(from, from + size).toReversed();
    const settleMs = Math.min(at - suspects[0]!.at, MAX_DELAY_MS) + MARGIN_MS;
    if (!(await trial(suspects, settleMs))) continue;
    let isProved = true;
    while (suspects.length > 1) {
      const half = suspects.slice(0, suspects.length >> 1);
      isProved = await trial(half, settleMs);
      suspects = isProved ? half : suspects.slice(half.length);
    }
    return isProved || (await trial(suspects, settleMs)) ? { culprit: suspects[0]!, settleMs } : undefined;
  }
  return undefined;
}
