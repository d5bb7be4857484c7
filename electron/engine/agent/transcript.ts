/** What the window shows of a conversation. It is sent only the entries that changed. */
import { randomUUID } from 'node:crypto';
import type { AgentEntry, AgentRunState } from '../../../shared/api/agent.ts';

/** Counted across conversations, so that a window which knew an earlier one misses nothing of the next. */
let lastRevision = 0;

export interface Line<Entry extends AgentEntry> {
  index: number;
  entry: Entry;
  update(change: Partial<Entry>): void;
}

export class Transcript {
  private readonly conversation = randomUUID();
  private readonly entries: AgentEntry[] = [];
  private readonly revisions: number[] = [];

  constructor(readonly changed: () => void) {}

  add<Entry extends AgentEntry>(entry: Entry): Line<Entry> {
    const index = this.entries.push(entry) - 1;
    const update = (change: Partial<Entry>): void => {
      Object.assign(entry, change);
      this.revisions[index] = ++lastRevision;
      this.changed();
    };
    update({});
    return { index, entry, update };
  }

  after(revision: number): Pick<AgentRunState, 'conversation' | 'revision' | 'changed'> {
    const changed = [...this.entries.entries()].filter(([index]) => this.revisions[index]! > revision);
    return { conversation: this.conversation, revision: lastRevision, changed };
  }
}
