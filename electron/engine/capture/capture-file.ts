/** Appends to a capture. When it cannot, it says why once and takes no more, and traffic carries on. */
import fs from 'node:fs';
import { promisify } from 'node:util';
import { type CaptureHeader, FORMAT_VERSION } from '../../../shared/capture/record.ts';
import { formatBytes } from '../../../shared/format.ts';
import { MAX_CAPTURE_BYTES } from '../../../shared/limits.ts';
import { reasonOf } from '../failure.ts';
import { markRecording } from './being-recorded.ts';

export interface CaptureFileListener {
  grew?(): void;
  stopped(reason: string): void;
}

export class CaptureFile {
  /** Why recording stopped early. */
  problem: string | undefined;
  private descriptor: number | undefined;
  private size = 0;
  private readonly unmark: (() => void) | undefined;

  /** The path must be new or empty. Opening to append means that a mistake here destroys nothing. */
  constructor(
    readonly path: string,
    header: Omit<CaptureHeader, 'tapline' | 'started'>,
    private readonly listener: CaptureFileListener,
    private readonly maxBytes: number = MAX_CAPTURE_BYTES,
  ) {
    try {
      this.unmark = markRecording(path);
      this.descriptor = fs.openSync(path, 'a', 0o600);
    } catch (error) {
      // A disk with no room even for an empty file is no reason to hold up the server.
      if (/^(?:ENOSPC|EDQUOT)$/.test((error as NodeJS.ErrnoException).code ?? '')) this.stop(reasonOf(error));
      else throw error;
    }
    this.append(`${JSON.stringify({ tapline: FORMAT_VERSION, started: new Date().toISOString(), ...header })}\n`);
  }

  get isRecording(): boolean {
    return this.descriptor !== undefined;
  }

  /** Synchronous, so that whatever is shown has reached the system and survives a kill. */
  append(records: string | Buffer): void {
    try {
      if (!this.admit(Buffer.byteLength(records))) return;
      fs.writeFileSync(this.descriptor!, records);
    } catch (error) {
      return this.stop(reasonOf(error));
    }
    this.listener.grew?.();
  }

  /** The caller appends nothing else until this settles. */
  async appendLarge(records: Uint8Array): Promise<void> {
    if (!this.admit(records.length)) return;
    try {
      await promisify(fs.writeFile)(this.descriptor!, records);
    } catch (error) {
      return this.stop(reasonOf(error));
    }
    this.listener.grew?.();
  }

  close(): void {
    if (this.descriptor !== undefined) fs.closeSync(this.descriptor);
    this.descriptor = undefined;
    this.unmark?.();
  }

  stop(reason: string): void {
    this.close();
    this.problem = `Recording stopped because ${reason}. Traffic still flows.`;
    this.listener.stopped(this.problem);
  }

  private admit(length: number): boolean {
    if (this.isRecording && fs.fstatSync(this.descriptor!).nlink === 0) this.stop('its file was deleted');
    if (this.isRecording && (this.size += length) > this.maxBytes)
      this.stop(`the capture reached its limit of ${formatBytes(this.maxBytes)}`);
    return this.isRecording;
  }
}
