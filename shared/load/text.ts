/** A load run's report for a terminal. */
import { formatCount, formatDuration } from '../format.ts';
import { describePlan } from './plan.ts';
import {
  caveatsOf,
  formatLatency,
  formatRate,
  type LoadReport,
  outcomesIn,
  OUTCOMES,
  STATES,
  summaryOf,
} from './report.ts';

const CHART_ROWS = 6;
const BAR_WIDTH = 40;
const MARGIN = 9;

function overTimeChart({ overTime, stretchMs, latency }: LoadReport): string[] {
  const rowsOf = (ms: number | undefined): number => (ms ? Math.ceil(CHART_ROWS * (ms / latency!.max)) : 0);
  const rows = Array.from({ length: CHART_ROWS }, (_, above) => {
    const row = CHART_ROWS - above;
    const cells = overTime.map((one) =>
      rowsOf(one.latency?.p50) >= row ? '█' : rowsOf(one.latency?.max) >= row ? '░' : ' ',
    );
    return `${(above === 0 ? formatLatency(latency!.max) : '').padStart(MARGIN)} │${cells.join('')}`.trimEnd();
  });
  const axis = overTime.map(({ failed }) => (failed > 0 ? '×' : '─')).join('');
  return [
    `Latency over time (█ median, ░ slowest${axis.includes('×') ? ', × failures' : ''})`,
    ...rows,
    `${'0'.padStart(MARGIN)} └${axis} ${formatDuration(overTime.length * stretchMs)}`,
  ];
}

function distributionChart({ histogram }: LoadReport): string[] {
  const most = Math.max(...histogram.map(({ count }) => count));
  const rows = histogram.map(({ to, count }) => {
    const bar = '█'.repeat(Math.ceil((BAR_WIDTH * count) / most));
    return `${`< ${formatDuration(to)}`.padStart(MARGIN)} │${count > 0 ? `${bar} ${formatCount(count)}` : ''}`;
  });
  return ['Calls by latency', ...rows];
}

export function reportText(report: LoadReport): string {
  const { name, tool, plan, state, counts, latency, errors } = report;
  const outcomes = outcomesIn(counts);
  const percentiles = Object.entries(latency ?? {}).map(([label, ms]) => `${label} ${formatLatency(ms)}`);
  const sections = [
    [`${name === tool ? tool : `${name} (${tool})`}: ${describePlan(plan)}`, `${STATES[state]}: ${summaryOf(report)}`],
    [
      `Throughput  ${formatRate(report.throughput)}, with up to ${formatCount(report.peakInFlight)} in flight`,
      `Outcomes    ${outcomes.map(([outcome, count]) => `${OUTCOMES[outcome]} ${formatCount(count)}`).join(' · ')}`,
      `Latency     ${percentiles.join(' · ') || 'none was measured'}`,
    ],
    ...(latency ? [overTimeChart(report), distributionChart(report)] : []),
    errors.length > 0
      ? [
          'Errors',
          ...errors.map(
            (one) => `${formatCount(one.count).padStart(MARGIN)}  ${OUTCOMES[one.outcome]}: ${one.message}`,
          ),
        ]
      : [],
    caveatsOf(report).map(({ title, text }) => `${title}. ${text}`),
  ];
  return sections.flatMap((lines) => lines.join('\n') || []).join('\n\n');
}
