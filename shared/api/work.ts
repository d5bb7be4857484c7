export const WORK_KINDS = ['import', 'export', 'trim', 'diff', 'replay', 'check', 'contract'] as const;
export type WorkKind = (typeof WORK_KINDS)[number];

/** Long work on a file, as the window shows it. */
export interface Work {
  kind: WorkKind;
  path: string;
  stage: string;
  /** How much of the stage is done, from 0 to 1. Absent when that cannot be known. */
  fraction?: number;
}

/** What work that the user cancelled fails with. */
export const CANCELLED = 'Cancelled. Nothing was changed.';
