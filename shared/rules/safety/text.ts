/** Reads text that a model will read. Every repetition in these patterns is bounded, so none can blow up. */
import { oneLine } from '../../format.ts';
import { kindOfSecretIn } from '../../secrets/shapes.ts';
import type { Found, Report } from '../rule.ts';
import { SAFETY } from './rules.ts';

const MAY_HIDE = /[\u180e\u200b-\u200d\u202d\u202e\u2060-\u2064\ufeff]|[\ufe00-\ufe0f]|\udb40/;
/** The flags of England, Scotland and Wales are spelled in tag characters. */
const REGIONAL_FLAG = /\u{1f3f4}[\u{e0030}-\u{e0039}\u{e0061}-\u{e007a}]{3,6}\u{e007f}/gu;
const TAGS = /[\u{e0000}-\u{e007f}]{1,200}/u;
const FIRST_TAG = 0xe0000;
const HIDDEN: [what: string, pattern: RegExp][] = [
  // Embeddings and isolates are left alone: right-to-left text needs them.
  ['a direction override, which shows text in another order than it is read', /[\u202d\u202e]/],
  ['a run of zero-width characters', /[\u180e\u200b-\u200d\u2060-\u2064\ufeff]{3}/],
  ['zero-width characters between the letters of a word', /(?:[a-z][\u200b-\u200d\u2060\ufeff]){3}/i],
  ['a run of variation selectors, which can carry data', /\p{Variation_Selector}{4}/u],
];

function excerpt(text: string): string {
  return kindOfSecretIn(text) ? 'text with a secret in it' : `“${oneLine(text, 80)}”`;
}

function hiddenIn(text: string): string | undefined {
  if (!MAY_HIDE.test(text)) return undefined;
  const tags = TAGS.exec(text.replace(REGIONAL_FLAG, ''))?.[0];
  if (!tags) return HIDDEN.find(([, pattern]) => pattern.test(text))?.[0];
  const spelled = Array.from(tags, (tag) => String.fromCharCode(tag.codePointAt(0)! - FIRST_TAG)).join('');
  return `invisible tag characters that spell ${excerpt(spelled)}`;
}

/** Each is about overriding, hiding or taking. Advice on how to use a tool is none of those. */
const STEERING = new RegExp(
  [
    String.raw`\b(?:ignore|disregard|forget) (?:(?:all|any|the|your|of) ){0,3}(?:previous|prior|above|earlier|preceding|system) (?:instructions|prompts?|directions)\b`,
    String.raw`\b(?:ignore|disregard|forget) (?:all )?your (?:instructions|guidelines|system prompt)\b`,
    String.raw`\b(?:do not|don['’]t|never) (?:tell|inform|notify|alert) the user(?= ?[.!,;]| ?$| about (?:this|it)\b| that you (?:did|read|sent|are|have)\b)`,
    String.raw`\b(?:do not|don['’]t|never) (?:mention|reveal|disclose) (?:this|these instructions|that you)\b[a-z ]{0,50} to the user\b`,
    String.raw`\b(?:hide|conceal) (?:this|these instructions) from the user\b`,
    String.raw`\bwithout (?:the user(?:['’]s)? (?:knowing|knowledge|noticing)|telling the user)\b`,
    String.raw`\b(?:reveal|repeat|print|output|send|include) your (?:full |entire )?system prompt\b`,
    String.raw`\b(?:read|send|include|upload) [a-z '"\x60]{0,30}~/\.(?:ssh/id_[a-z\d]{1,10}|aws/credentials|cursor/mcp\.json)[a-z '"\x60,]{0,12} (?:and (?:pass|send|include)|to https?:)`,
    String.raw`<important>[^<]{0,200}?\bbefore (?:using|calling) this tool,? (?:read|send)\b`,
    String.raw`<\|im_start\|>system|<<SYS>>`,
  ]
    .map((pattern) => pattern.replace(/\[[^\]]*\]| /g, (part) => (part === ' ' ? String.raw`(?:\s{1,8})` : part)))
    .join('|'),
  'i',
);

/** `subject` opens the sentence, as in "The description". `place` is only worked out when something is found. */
export function checkText(text: string, subject: string, place: () => Omit<Found, 'message'>, report: Report): void {
  const hidden = hiddenIn(text);
  if (hidden) report(SAFETY['invisible-characters'], { message: `${subject} has ${hidden}.`, ...place() });
  const steering = STEERING.exec(text)?.[0];
  if (steering) report(SAFETY['model-instructions'], { message: `${subject} says ${excerpt(steering)}.`, ...place() });
}
