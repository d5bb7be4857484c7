export const EXPORT_FORMATS = ['capture', 'har', 'mermaid', 'otlp'] as const;
export type ExportFormat = (typeof EXPORT_FORMATS)[number];

export const EXPORT_EXTENSIONS: Record<ExportFormat, string> = {
  capture: 'tapline',
  har: 'har',
  mermaid: 'mmd',
  otlp: 'otlp.json',
};

export interface ExportRequest {
  capture: string;
  format: ExportFormat;
  filter: string;
}

export interface ExportReport {
  /** How many rows matched. */
  rows: number;
  /** Kinds and counts, such as `2 passwords`. */
  masked: string[];
  /** What the format could not hold. */
  notes: string[];
}

export const describeMasked = (masked: string[]): string =>
  masked.length > 0 ? `Masked ${masked.join(', ')}.` : 'Found nothing more that looks like a secret.';
