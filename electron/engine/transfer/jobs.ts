import type { ExportReport, ExportRequest } from '../../../shared/transfer/formats.ts';
import { asWork } from '../work/progress.ts';
import type { Destination } from './export/export-capture.ts';

/** Done on the worker thread. */
export interface TransferJobs {
  /** Gives the path of its capture in the data folder. */
  importFile(file: string): Promise<string>;
  exportCapture(request: ExportRequest, destination: Destination): Promise<ExportReport>;
  captureDiagram(capture: string, filter: string): Promise<ExportReport & { text: string }>;
}

export function transferJobs(): TransferJobs {
  return {
    importFile: (file) =>
      asWork('import', file, async () => (await import('./import/import-file.ts')).importToLibrary(file)),
    exportCapture: (request, destination) =>
      asWork('export', request.capture, async () =>
        (await import('./export/export-capture.ts')).exportToFile(request, destination),
      ),
    captureDiagram: (capture, filter) =>
      asWork('export', capture, async () => {
        const { exportCapture } = await import('./export/export-capture.ts');
        let text = '';
        const report = await exportCapture({ capture, format: 'mermaid', filter }, async (batches) => {
          for await (const batch of batches) text += batch;
        });
        return { ...report, text };
      }),
  };
}
