import type { ExportReport, ExportRequest } from '../transfer/formats.ts';

export interface TransferCommands {
  /** To a new file at a typed path. Without one, the system's dialog asks where, and null means that it was closed. */
  exportCapture(request: ExportRequest, typed: string | null): (ExportReport & { file: string }) | null;
  /** The Mermaid diagram, which is always short. */
  captureDiagram(capture: string, filter: string): ExportReport & { text: string };
}
