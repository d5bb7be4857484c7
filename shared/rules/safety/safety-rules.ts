/** What could harm the user, or mislead the model, while keeping to the protocol. */
import { oneLine } from '../../format.ts';
import { labelsIn } from '../../secrets/masker.ts';
import type { Target } from '../../servers/settings.ts';
import type { Observer, Report, RuleSet } from '../rule.ts';
import { perConnection } from '../wire/watch.ts';
import { checkCatalog } from './catalog.ts';
import { SAFETY } from './rules.ts';
import { watchBursts, watchReplies, watchToolChanges } from './traffic.ts';

export { reportCollisions } from './catalog.ts';

function checkTarget(target: Target, report: Report): void {
  const [text, exposure] =
    target.transport === 'http'
      ? [target.url, 'the URL, which proxies and servers write to their logs']
      : [target.args.join(' '), 'the arguments, which other processes on this machine can read'];
  for (const label of new Set(labelsIn(text)))
    report(SAFETY['credential-in-config'], { message: `The secret “${oneLine(label, 60)}” is in ${exposure}.` });
}

const observe: Observer = (watching) => {
  const see = perConnection([watchReplies, watchToolChanges, watchBursts])(watching);
  let isFirstRecord = true;
  return (seen) => {
    // A finding needs a record to stand on.
    if (isFirstRecord && watching.target) checkTarget(watching.target, watching.report);
    isFirstRecord = false;
    see(seen);
  };
};

export const SAFETY_RULES: RuleSet = { name: 'Safety', rules: Object.values(SAFETY), checkCatalog, observe };
