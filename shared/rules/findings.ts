/** Findings as people see them: with their severity settled, the silenced ones gone, and repeats grouped. */
import { TARGET_IDS, type TargetId } from '../targets/ids.ts';
import { type Found, type Level, LEVELS, type Rule } from './rule.ts';

/** What a rule reported, and where. Repeats on the wire add to `count`. */
export interface Fired {
  rule: Rule;
  found: Found;
  count: number;
  entry?: number;
  row?: number;
}

export interface Finding extends Omit<Found, 'isDoubtful'> {
  rule: string;
  severity: Level;
  fix: string;
  count: number;
  entry?: number;
  row?: number;
}

export interface Silence {
  rule: string;
  tool?: string;
}

export interface CheckOptions {
  /** Only these are reported, and a rejection by one of them is an error. */
  targets?: TargetId[];
  silenced?: Silence[];
}

export interface Group {
  rule: Rule;
  severity: Level;
  findings: Finding[];
}

export type Counts = Record<Level, number>;
export type Outcome = 'accepted' | 'altered' | 'rejected';

export const rankOf = (severity: Level): number => LEVELS.indexOf(severity);

function severityOf({ rule, found: { effect, isDoubtful } }: Fired, isNamed: boolean): Level {
  if (!effect) return rule.severity;
  if (effect === 'altered') return 'note';
  return isNamed && !isDoubtful ? 'error' : 'warning';
}

/** Worst first. */
export function groupsOf(all: Fired[], { targets: named, silenced = [] }: CheckOptions): Group[] {
  const groups = new Map<string, Group>();
  for (const fired of all) {
    const { rule, found, count, entry, row } = fired;
    const { message, fix = rule.fix, tool, pointer, effect } = found;
    const targets = named ? found.targets?.filter((id) => named.includes(id)) : found.targets;
    if (targets?.length === 0 || silenced.some((one) => one.rule === rule.id && (one.tool ?? tool) === tool)) continue;
    const severity = severityOf(fired, named !== undefined);
    const key = `${severity} ${rule.id}`;
    if (!groups.has(key)) groups.set(key, { rule, severity, findings: [] });
    groups
      .get(key)!
      .findings.push({ rule: rule.id, severity, message, fix, tool, pointer, targets, effect, count, entry, row });
  }
  // What stops a server everywhere comes before what one target dislikes.
  const orderOf = ({ severity, findings }: Group): number =>
    2 * rankOf(severity) + Number(findings[0]!.targets !== undefined);
  return [...groups.values()].toSorted((a, b) => orderOf(a) - orderOf(b));
}

export function countsOf(groups: Group[]): Counts {
  const counts: Counts = { error: 0, warning: 0, note: 0 };
  for (const { severity, findings } of groups) counts[severity] += findings.length;
  return counts;
}

/** Such as one tool too many: the whole request fails. */
export const rejectsAll = ({ tool, effect, isDoubtful }: Found): boolean =>
  tool === undefined && effect === 'rejected' && !isDoubtful;

/** By tool, its outcome in each of TARGET_IDS. A tool that is not here is accepted everywhere. */
export function matrixOf(all: Fired[], tools: { name: string }[]): Map<string, Outcome[]> {
  const matrix = new Map<string, Outcome[]>();
  for (const { found } of all) {
    const { tool, targets = [], effect } = found;
    const names = tool !== undefined ? [tool] : rejectsAll(found) ? tools.map(({ name }) => name) : [];
    for (const name of effect ? names : []) {
      if (!matrix.has(name))
        matrix.set(
          name,
          TARGET_IDS.map(() => 'accepted'),
        );
      const outcomes = matrix.get(name)!;
      for (const index of targets.map((id) => TARGET_IDS.indexOf(id)))
        if (outcomes[index] !== 'rejected') outcomes[index] = effect!;
    }
  }
  return matrix;
}
