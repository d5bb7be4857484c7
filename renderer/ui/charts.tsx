import './charts.css';
import type { ReactNode } from 'react';
import type { Percentiles } from '../../shared/capture/latency.ts';
import type { Stats } from '../../shared/capture/stats.ts';
import { formatCount, formatDuration, plural } from '../../shared/format.ts';

interface Bar {
  /** Says in words what the bar shows. */
  text: string;
  value: number;
  /** A part of the value, drawn stronger. */
  inner?: number;
}

interface BarChartProps {
  title: string;
  legend: string;
  /** The value at the top of the plot, in words. */
  top: string;
  bars: Bar[];
  /** Spread evenly from the left edge to the right. */
  ticks: string[];
}

const MAX_TICKS = 9;

export function BarChart({ title, legend, top, bars, ticks }: BarChartProps): ReactNode {
  const tallest = Math.max(...bars.map(({ value }) => value)) || 1;
  const heightOf = (value: number): string => `max(2px, ${(100 * value) / tallest}%)`;
  const texts = bars.flatMap(({ text }) => text || []);
  const tickStep = Math.ceil(ticks.length / MAX_TICKS);
  return (
    <figure className="chart">
      <figcaption className="line">
        <h3 className="grow">{title}</h3>
        <small className="dim">{legend}</small>
      </figcaption>
      <div role="img" aria-label={`${title}. ${texts.join('. ')}.`}>
        <small className="dim">{top}</small>
        <div className="chart-bars">
          {bars.map(({ text, value, inner = value }, index) => (
            <span key={index} title={text}>
              {text && <i style={{ height: heightOf(value) }} />}
              {text && (inner > 0 || value === 0) && <b style={{ height: heightOf(inner) }} />}
            </span>
          ))}
        </div>
        <div className="chart-ticks dim small">
          {ticks.map((tick, index) => (
            <span key={index}>{index % tickStep === 0 && tick}</span>
          ))}
        </div>
      </div>
    </figure>
  );
}

const tickOf = (ms: number): string => (ms === 0 ? '0' : formatDuration(ms));

export const ticksUpTo = (end: number): string[] => [0, 0.25, 0.5, 0.75, 1].map((share) => tickOf(share * end));

type Spread = Pick<Percentiles, 'p50' | 'max'>;

/** What the statistics and a load run both have. */
interface Charted extends Pick<Stats, 'histogram' | 'subject'> {
  latency?: Spread;
  overTime: { from: number; count: number; latency?: Spread }[];
}

export function Histogram({
  stats: { histogram, subject },
  legend = `answered ${subject}s by how long they took`,
}: {
  stats: Charted;
  legend?: string;
}): ReactNode {
  return (
    <BarChart
      title="Latency"
      legend={legend}
      top={formatCount(Math.max(...histogram.map(({ count }) => count)))}
      bars={histogram.map(({ from, to, count }) => ({
        value: count,
        text: count > 0 ? `${tickOf(from)} to ${tickOf(to)}: ${plural(count, subject)}` : '',
      }))}
      ticks={[histogram[0]!.from, ...histogram.map(({ to }) => to)].map(tickOf)}
    />
  );
}

export function OverTime({
  stats: { overTime, subject, latency: whole },
  end,
}: {
  stats: Charted;
  end: number;
}): ReactNode {
  return (
    <BarChart
      title="Latency over time"
      legend="solid: median · pale: slowest"
      top={formatDuration(whole!.max)}
      bars={overTime.map(({ from, count, latency }) => ({
        value: latency?.max ?? 0,
        inner: latency?.p50,
        text: latency
          ? `From ${tickOf(from)}: ${plural(count, subject)}, median ${formatDuration(latency.p50)}, slowest ${formatDuration(latency.max)}`
          : '',
      }))}
      ticks={ticksUpTo(end)}
    />
  );
}
