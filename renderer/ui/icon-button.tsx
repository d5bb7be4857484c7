import type { ComponentProps, ReactNode } from 'react';

export function IconButton({ label, ...rest }: { label: string } & ComponentProps<'button'>): ReactNode {
  return <button type="button" className="icon-button" aria-label={label} title={label} {...rest} />;
}
