/** Cuts Markdown into pieces that are each quick to parse: the parser's time grows faster than a list or a table. */
const SECTION_LENGTH = 2000;
/** Past this a section is cut at any line, and a line anywhere. */
const MAX_SECTION_LENGTH = 4000;
const MAX_DEFINITIONS = 100;

const FENCE = /^ {0,3}(`{3,}|~{3,})/;
const ITEM = /^(?:[-*+]|\d+[.)]) /;
const TABLE_RULE = /^(?=.*\|)(?=.*-)[\s|:-]+$/;
const LINES = new RegExp(`[^\\n]{1,${MAX_SECTION_LENGTH}}\\n?|\\n`, 'gu');

/** Code stays whole, a table that goes on repeats its head, and each piece gets the link definitions. */
export function sectionsOf(text: string): string[] {
  const sections = [''];
  let fence: string | undefined;
  let tableHead = '';
  let previous = '';
  for (const [line] of text.matchAll(LINES)) {
    if (!line.trim()) tableHead = '';
    const { length } = sections.at(-1)!;
    const isRule = TABLE_RULE.test(line);
    const startsBlock = tableHead !== '' || ITEM.test(line) || (!previous.trim() && /^\S/.test(line));
    if (!fence && length > (startsBlock ? SECTION_LENGTH : MAX_SECTION_LENGTH)) sections.push(tableHead);
    sections[sections.length - 1] += line;

    const mark = FENCE.exec(line)?.[1];
    if (!fence) fence = mark;
    else if (mark?.startsWith(fence)) fence = undefined;
    if (!fence && isRule && (previous + line).length < SECTION_LENGTH / 2) tableHead ||= previous + line;
    previous = line;
  }
  const definitions = (text.match(/^\[[^\]\n]+\]: \S+$/gm) ?? []).slice(0, MAX_DEFINITIONS).join('\n');
  return sections.length > 1 && definitions ? sections.map((section) => `${section}\n\n${definitions}`) : sections;
}
