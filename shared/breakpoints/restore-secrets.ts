import { tokensOf } from '../json/write.ts';
import { labelsIn, placeholderOf, type Secrets, unmaskJson } from '../secrets/masker.ts';

/** A whole string that was masked, or a placeholder anywhere else. */
const STRING_OR_PLACEHOLDER = /"[^"\\]*(?:\\[^][^"\\]*)*"|\[masked:[\w.-]+\]/g;

/**
 * Fills the placeholders of a held frame that was edited. Only secrets that the frame itself held come back: its
 * sender could name any other, and so have it sent to the other side.
 */
export function restoreSecrets(edited: string, original: string, shown: string, secrets: Secrets): string {
  if (labelsIn(edited).length === 0) return edited;
  const originals = Array.from(tokensOf(original), ([token]) => token);
  const spellings = new Map<string, string>();
  const held = new Set<string>();
  Array.from(tokensOf(shown)).forEach(([token], index) => {
    const was = originals[index]!;
    if (labelsIn(token).length > 0 && !spellings.has(token)) spellings.set(token, was);
    if (was !== token) for (const label of labelsIn(token)) if (!was.includes(placeholderOf(label))) held.add(label);
  });
  const stranger = labelsIn(edited).find((label) => !held.has(label) && !original.includes(placeholderOf(label)));
  if (stranger)
    throw new Error(
      `Nothing was sent: ${placeholderOf(stranger)} stands for no secret of this frame. Type the value in its place.`,
    );
  const known = Object.fromEntries(Object.entries(secrets).filter(([label]) => held.has(label)));
  return edited.replace(STRING_OR_PLACEHOLDER, (piece) => spellings.get(piece) ?? unmaskJson(piece, known));
}
