/** Runs one set of rules over hand-made tools or records. */
import { validate } from '../../electron/engine/check/validate.ts';
import type { Catalog, Found, RuleSet, Tool } from '../../shared/rules/rule.ts';
import { toolOf } from '../../shared/rules/tool.ts';

export type Fired = Found & { rule: string };

export const catalogOf = (tools: unknown[], rest: Partial<Catalog> = {}): Catalog => ({
  tools: tools.map((tool, index) => toolOf(JSON.stringify(tool), index)),
  serverName: 'demo',
  ...rest,
});

export function overTools(set: RuleSet, tools: unknown[], rest: Partial<Catalog> = {}) {
  const fired: Fired[] = [];
  set.checkCatalog!(catalogOf(tools, rest), (rule, found) => fired.push({ rule: rule.id, ...found }));
  return fired;
}

export const frame = (from: 'client' | 'server', message: object, rest: object = {}) => ({
  from,
  kind: 'frame',
  raw: JSON.stringify({ jsonrpc: '2.0', ...message }),
  ...rest,
});

/** Replies are paired by id. A record's time is its place in the list, unless it has its own. */
export function overRecords(
  set: RuleSet,
  records: any[],
  { revision = '2025-11-25', target = undefined as any, tools = [] as unknown[] } = {},
) {
  const fired: Fired[] = [];
  const listed: Tool[] = catalogOf(tools).tools;
  const see = set.observe!({
    target,
    report: (rule, found) => fired.push({ rule: rule.id, ...found }),
    validate,
    toolNamed: (name) => listed.find((tool) => tool.name === name),
  });
  const open = new Map<string, { message: any; t: number }>();
  records.forEach((given, index) => {
    const record = { t: index, conn: 1, ...given };
    const message = record.kind === 'frame' ? JSON.parse(record.raw) : undefined;
    const id = JSON.stringify(message?.id);
    if (message?.method && id) open.set(record.from + id, { message, t: record.t });
    const key = (record.from === 'client' ? 'server' : 'client') + id;
    const asked = message && !message.method ? open.get(key) : undefined;
    if (asked) open.delete(key);
    const call = asked?.message ?? message;
    const tool = call?.method === 'tools/call' ? call.params?.name : undefined;
    see({
      record,
      text: record.raw ?? '',
      message,
      request: asked?.message,
      ms: asked && record.t - asked.t,
      tool,
      revision,
    });
  });
  return fired;
}
