/** How a request differs from a recorded one, in a sentence. Both are given normalised. */
import { differingPart } from '../compare/differing-part.ts';
import { type Difference, jsonDiff } from '../compare/json-diff.ts';
import { clip, plural } from '../format.ts';
import { atPointer } from '../json/pointer.ts';
import { JsonSpan } from '../json/span.ts';
import { isSecretName } from '../secrets/conceal.ts';
import { maskSecrets } from '../secrets/shapes.ts';
import { withValue } from './edit.ts';
import { fitsText, isMasked } from './matching.ts';

const SHOWN_DIFFERENCES = 5;
const SHOWN_LENGTH = 120;

interface Change {
  pointer: string;
  recorded?: string;
  sent?: string;
}

/** From 0 for the same text to 1, by how much of the two lies between their common beginning and their common end. */
export function unlikeness(a: string, b: string): number {
  const { head, tail } = differingPart(a, b);
  return 1 - (2 * (head + tail)) / (a.length + b.length || 1);
}

function changesBetween(recorded: string, sent: string): Change[] {
  const [before, after] = [JsonSpan.of(recorded), JsonSpan.of(sent)];
  const changeOf = ({ pointer, lines }: Difference): Change => {
    const isText = [before, after].every((root) => atPointer(root, pointer)?.type === 'string');
    const side = (mark: string): string | undefined => {
      const own = lines.filter((line) => line.mark === mark).map(({ text }) => text);
      if (isText) return JSON.stringify(own.join('\n'));
      return own.length > 0 ? own.join('\n') : undefined;
    };
    return { pointer, recorded: side('-'), sent: side('+') };
  };
  return jsonDiff(before, after)
    .map(changeOf)
    .filter(({ recorded: was = '', sent: is }) => !(is && isMasked(was) && fitsText(was, is)));
}

/** Fewer differences are nearer, and of as many, smaller ones. */
export const distance = (recorded: string, sent: string): number =>
  changesBetween(recorded, sent).length + unlikeness(recorded, sent);

/** The sentence goes to logs, so a value that may be a secret is not repeated in it. */
function describe({ pointer, recorded, sent }: Change): string {
  const isSecret = isMasked(recorded ?? '') || isSecretName(pointer.slice(pointer.lastIndexOf('/') + 1));
  const show = (value: string | undefined): string => {
    if (value === undefined) return 'absent';
    return isSecret ? 'a secret' : clip(maskSecrets(value), SHOWN_LENGTH);
  };
  const place = clip(pointer, SHOWN_LENGTH) || 'the whole';
  return isSecret && recorded && sent
    ? `${place} differs, and may hold a secret`
    : `${place} is ${show(sent)} and was ${show(recorded)}`;
}

/** With no arguments on one side, each of the other's is still named. */
function withArgumentsLike(own: string, other: string): string {
  const isLacking = JsonSpan.of(other).get('arguments') && !JsonSpan.of(own).get('arguments');
  return isLacking ? withValue(own, ['arguments'], '{}') : own;
}

export function describeDifferences(recorded: string, sent: string): string {
  const [before, after] = [withArgumentsLike(recorded, sent), withArgumentsLike(sent, recorded)];
  const isSubject = ({ pointer }: Change): number => Number(/^\/(?:name|uri|ref\/\w+)$/.test(pointer));
  const changes = changesBetween(before, after).toSorted((a, b) => isSubject(b) - isSubject(a));
  const more = changes.length - SHOWN_DIFFERENCES;
  const shown = changes.slice(0, SHOWN_DIFFERENCES).map(describe);
  if (more > 0) shown.push(`and ${plural(more, 'more difference')}`);
  return shown.join('; ') || 'JSON inside a string is written another way';
}
