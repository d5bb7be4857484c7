import type { ReactNode } from 'react';

export function PortField({
  label,
  className,
  value,
  onChange,
}: {
  label: string;
  className: string;
  value: string;
  onChange(port: string): void;
}): ReactNode {
  return (
    <label className={className}>
      {label}
      <input
        className="field mono"
        type="number"
        min={0}
        max={65_535}
        placeholder="Any free port"
        value={value}
        onChange={({ target }) => onChange(target.value)}
      />
    </label>
  );
}
