import { oneLine } from '../../shared/format.ts';
import { jsonOf, type Value } from '../../shared/schema/form.ts';
import { showToast } from '../store.ts';

const IS_BLANK = /^(?:""|\[\]|\{\}|null)$/;

/** For a value that one click has discarded. */
export function offerUndo(verb: 'Cleared' | 'Removed', name: string, discarded: Value, undo: () => void): void {
  if (!IS_BLANK.test(jsonOf(discarded) ?? ''))
    showToast({ text: `${verb} ${oneLine(name, 80) || 'the entry'}.`, undo });
}
