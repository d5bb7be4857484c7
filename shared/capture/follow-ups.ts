/** Folds later rounds of input, and a task's traffic, under the call that began them. The call's row shows how it all ended. */
import { asObject, asString, type JsonObject } from '../json/value.ts';
import { createdTask, isFinished, isLaterRound } from '../protocol/calls.ts';
import { isPassingStatus } from '../protocol/http-status.ts';
import { type Message, subjectOf } from '../protocol/message.ts';
import { META } from '../protocol/revisions.ts';
import type { CaptureRecord } from './record.ts';
import type { RowTable, Status } from './tables.ts';

interface OpenCall {
  conn?: number;
  /** The id of its first request. */
  id?: string;
  /** Set between a reply that asks for input and the request that brings it. */
  awaits?: { requestState: unknown };
  taskId?: string;
}

export function statusOfResult(result: JsonObject): Status {
  return result.isError === true ? 'tool error' : 'ok';
}

export class FollowUps {
  private readonly open = new Map<number, OpenCall>();
  private readonly rowsByTask = new Map<string, number>();
  /** The entry that holds a call's latest news: its result, or its task's state. */
  private readonly latest = new Map<number, number>();

  constructor(private readonly rows: RowTable) {}

  latestEntryOf(row: number): number | undefined {
    return this.latest.get(row);
  }

  parentOf({ conn, from }: CaptureRecord, { method, body }: Message): number | undefined {
    if (this.open.size === 0 && this.rowsByTask.size === 0) return undefined;
    const taskId = asString(body.taskId) ?? asString(asObject(asObject(body._meta)[META.relatedTask]).taskId);
    if (taskId !== undefined) return this.rowsByTask.get(`${conn} ${taskId}`);
    if (from !== 'client' || !isLaterRound(body)) return undefined;
    const { rows } = this;
    const subject = rows.subjects.numberOf(subjectOf(body));
    for (const [row, call] of this.open) {
      if (call.conn !== conn || !call.awaits || call.awaits.requestState !== body.requestState) continue;
      if (rows.methodOf(row) !== method || rows.subject.get(row) !== subject) continue;
      call.awaits = undefined;
      rows.setStatus(row, 'working');
      return row;
    }
    return undefined;
  }

  observeReply({ conn, t }: CaptureRecord, row: number, entry: number, reply: Message): void {
    const { rows } = this;
    const root = rows.rootOf(row);
    const method = rows.methodOf(row);
    const isOwn = method === rows.methodOf(root);
    const { body } = reply;
    const task = isOwn ? createdTask(body) : undefined;
    if (isOwn && rows.statusOf(row) !== 'late' && (task || body.resultType === 'input_required')) {
      const id = this.open.get(root)?.id ?? reply.id;
      this.open.set(root, {
        conn,
        id,
        taskId: task?.taskId,
        awaits: task ? undefined : { requestState: body.requestState },
      });
      if (task) this.rowsByTask.set(`${conn} ${task.taskId}`, root);
      this.latest.set(root, entry);
      return rows.setStatus(root, task ? 'working' : 'needs input');
    }
    if (!this.open.has(root) || method === 'tasks/update') return;
    if (!isOwn && reply.type === 'error' && isPassingStatus(rows.httpStatus.get(row))) return;
    this.latest.set(root, entry);
    if (isOwn || method === 'tasks/result' || reply.type === 'error') return this.end(root, rows.statusOf(row), t);
    if (method === 'tasks/cancel' || body.status === 'cancelled') return this.end(root, 'cancelled', t);
    // In 2025-11-25 the outcome is still to be fetched. The extension has it here.
    if (isFinished(body) && 'resultType' in body)
      return this.end(root, body.status === 'failed' ? 'error' : statusOfResult(asObject(body.result)), t);
    rows.setStatus(root, body.status === 'input_required' ? 'needs input' : 'working');
  }

  /** One of a call's later requests got no reply. A task outlives that, and the request is tried again. */
  observeEnd(row: number, status: Status, t: number): void {
    if (this.rows.methodOf(row).startsWith('tasks/')) return;
    const root = this.rows.rootOf(row);
    if (this.open.has(root) && this.rows.sideOf(row) === 'client') this.end(root, status, t);
  }

  /** With no id, every call of the connection. */
  abandon(conn: number | undefined, id: string | undefined, status: Status, t: number): void {
    for (const [row, call] of this.open)
      if (call.conn === conn && (id === undefined || call.id === id)) this.end(row, status, t);
  }

  private end(row: number, status: Status, t: number): void {
    this.open.delete(row);
    this.rows.setStatus(row, status);
    this.rows.duration.set(row, t - this.rows.startOf(row));
  }
}
