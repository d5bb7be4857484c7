import type { CaptureRecord } from '../../../shared/capture/record.ts';
import type { SecretScanner } from '../../../shared/secrets/scanner.ts';

/** The same object, when it holds no secret. */
export function maskRecord(record: CaptureRecord, scanner: SecretScanner): CaptureRecord {
  const { kind, part, raw, base64, sse, data } = record;
  const mask = (text: string): string => {
    if (part === 'head') return scanner.head(text);
    return kind === 'stderr' || kind === 'noise' ? scanner.line(text) : scanner.text(text);
  };
  const changes: Partial<CaptureRecord> = {};
  const change = <Key extends keyof CaptureRecord>(
    key: Key,
    text: string,
    masked: string,
    read: (masked: string) => CaptureRecord[Key],
  ): void => {
    if (masked !== text) changes[key] = read(masked);
  };
  if (raw !== undefined) change('raw', raw, mask(raw), String);
  if (base64 !== undefined) {
    // Latin-1 maps each byte to one character and back.
    const text = Buffer.from(base64, 'base64').toString('latin1');
    change('base64', text, mask(text), (masked) => Buffer.from(masked, 'latin1').toString('base64'));
  }
  if (typeof sse === 'string') change('sse', sse, scanner.text(sse), String);
  if (data !== undefined) {
    const json = JSON.stringify(data);
    change('data', json, scanner.text(json), JSON.parse);
  }
  return Object.keys(changes).length === 0 ? record : { ...record, ...changes, masked: true };
}
