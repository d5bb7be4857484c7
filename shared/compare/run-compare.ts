/** Works here, fails there: a run under a host against Tapline's own run of the same server. */
import { escapeControls } from '../format.ts';
import type { Run, RunFact } from './run-facts.ts';
import { launchFacts } from './run-launch.ts';
import { trafficFacts } from './run-traffic.ts';

export interface RunComparison {
  host: string;
  /** Those that matter most come first. */
  facts: RunFact[];
}

const WEIGHTS: RunFact['weight'][] = ['symptom', 'cause', 'minor', 'same'];

export function compareRuns(host: Run, own: Run): RunComparison {
  const facts = [...trafficFacts(host, own), ...launchFacts(host, own)];
  return {
    host: host.host ?? 'Host',
    facts: WEIGHTS.flatMap((weight) => facts.filter((fact) => fact.weight === weight)),
  };
}

/** Safe to print to a terminal. */
export function comparisonLines({ host: name, facts }: RunComparison): string[] {
  const width = Math.max(name.length, 'Tapline'.length) + 2;
  const side = (label: string, text: string): string[] =>
    text.split('\n').map((line, index) => `  ${(index === 0 ? label : '').padEnd(width)}${line}`);
  const same = facts.filter(({ weight }) => weight === 'same').map(({ title }) => title);
  return facts
    .filter(({ weight }) => weight !== 'same')
    .flatMap(({ title, effect, host, own, differences = [] }) => [
      title,
      `  ${effect}`,
      ...side(name, host.text),
      ...side('Tapline', own.text),
      ...differences.flatMap(({ pointer, lines }) => [
        `  ${pointer || '/'}`,
        ...lines.map(({ mark, text }) => `    ${mark} ${text}`),
      ]),
      '',
    ])
    .concat(same.length > 0 ? `The same: ${same.join(', ')}.` : [])
    .map(escapeControls);
}
