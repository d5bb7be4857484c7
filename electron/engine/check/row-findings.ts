/** Puts what the rules found on a row beside what the timeline already says of it. */
import { PROBLEMS, problemsOfRow } from '../../../shared/capture/problems.ts';
import type { Note, Row } from '../../../shared/capture/view.ts';
import { groupsOf, type Silence } from '../../../shared/rules/findings.ts';
import { RULE_OF_PROBLEM } from '../../../shared/rules/frame-rules.ts';
import { TARGET_NAMES } from '../../../shared/targets/ids.ts';
import type { CaptureReader } from '../capture/reader.ts';
import type { Checker } from './checker.ts';

export function withMark(row: Row, checker: Checker, silenced: Silence[]): Row {
  // That a cloud host could not reach the address is no fault of this connection.
  const fired = checker.onRow(row.id).filter(({ found }) => row.kind !== 'event' || !found.targets);
  const [worst] = row.severity || fired.length === 0 ? [] : groupsOf(fired, { silenced });
  return !worst || worst.severity === 'note' ? row : { ...row, severity: worst.severity, problem: 'finding' };
}

export function withFindings(
  notes: Note[],
  reader: CaptureReader,
  checker: Checker,
  row: number,
  silenced: Silence[],
): Note[] {
  const { rows } = reader.timeline;
  const fixed = notes.map((note) => ({ ...note }));
  for (const problem of problemsOfRow(rows, row)) {
    const note = fixed.find(({ title }) => title === PROBLEMS[problem].title);
    if (note) note.fix = RULE_OF_PROBLEM.get(problem)?.fix;
  }
  // The note of an event or of stray text already tells what happened, and lacks only the cure.
  const told = rows.kindOf(row) === 'event' || rows.kindOf(row) === 'noise' ? fixed[0] : undefined;
  for (const { rule, severity, findings } of groupsOf(checker.onRow(row), { silenced })) {
    const { message, fix, pointer, targets } = findings[0]!;
    if (told && !told.fix && (severity !== 'note' || told.severity !== 'info')) {
      told.fix = fix;
      if (!message.startsWith(told.title)) told.text = `${message} ${told.text}`.trim();
      continue;
    }
    const evidence: Note['evidence'] = pointer ? [['At', pointer]] : [];
    if (targets) evidence.push(['In', targets.map((id) => TARGET_NAMES[id]).join(', ')]);
    fixed.push({ severity: severity === 'note' ? 'info' : severity, title: rule.title, text: message, evidence, fix });
  }
  return fixed;
}
