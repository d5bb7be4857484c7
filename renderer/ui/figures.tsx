import './figures.css';
import type { ReactNode } from 'react';

export type Figure = [name: string, text: string, tone?: string];

/** A row of large numbers, each under its name. */
export function Figures({ figures }: { figures: Figure[] }): ReactNode {
  return (
    <dl className="stats-totals">
      {figures.map(([name, text, tone]) => (
        <div key={name}>
          <dt className="dim small">{name}</dt>
          <dd className={tone}>{text}</dd>
        </div>
      ))}
    </dl>
  );
}
