/** Every rule, and the one way to run those that read a catalog. */
import { TARGET_RULES } from '../targets/target-rules.ts';
import { compareCatalogs, CONTRACT_RULES } from './contract/contract-rules.ts';
import { COST_RULES } from './cost-rules.ts';
import type { Fired } from './findings.ts';
import { FRAME_RULES } from './frame-rules.ts';
import { LAUNCH_RULES } from './launch/launch-rules.ts';
import { PROBE_RULES } from './probe/rules.ts';
import type { Catalog, Report, Rule, RuleSet } from './rule.ts';
import { reportCollisions, SAFETY_RULES } from './safety/safety-rules.ts';
import { SCHEMA_RULES } from './schema/schema-rules.ts';
import { WIRE_RULES } from './wire/wire-rules.ts';

export const RULE_SETS: RuleSet[] = [
  LAUNCH_RULES,
  FRAME_RULES,
  WIRE_RULES,
  SCHEMA_RULES,
  TARGET_RULES,
  COST_RULES,
  SAFETY_RULES,
  CONTRACT_RULES,
  PROBE_RULES,
];

export const ALL_RULES: Rule[] = RULE_SETS.flatMap(({ rules }) => rules);

export interface Neighbour {
  serverName: string;
  names: string[];
}

function gather(run: (report: Report) => void): Fired[] {
  const fired: Fired[] = [];
  run((rule, found) => fired.push({ rule, found, count: 1 }));
  return fired;
}

export const firedOnCatalog = (catalog: Catalog): Fired[] =>
  gather((report) => RULE_SETS.forEach((set) => set.checkCatalog?.(catalog, report)));

export const firedOnChange = (before: Catalog, after: Catalog): Fired[] =>
  gather((report) => compareCatalogs(before, after, report));

export const firedOnNeighbours = (catalog: Catalog, neighbours: Neighbour[]): Fired[] =>
  gather((report) => reportCollisions(catalog, neighbours, report));
