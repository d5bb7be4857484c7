import * as z from 'zod/mini';
import type { BreakpointCommands, GateEntry } from '../../../shared/api/breakpoints.ts';
import { MAX_DELAY_MS } from '../../../shared/breakpoints/effects.ts';
import type { Workspace } from '../workspace.ts';
import { type Handlers, index, text } from './handlers.ts';

const effect = z.union([
  z.object({ kind: z.enum(['hold', 'cut', 'disconnect']) }),
  z.object({ kind: z.literal('delay'), ms: z.number().check(z.gte(0), z.lte(MAX_DELAY_MS)) }),
  z.object({ kind: z.literal('error'), code: z.int(), message: text }),
  z.object({ kind: z.literal('tool-error'), message: text }),
]);

const request = z.union([
  z.object({
    do: z.literal('add'),
    rule: z.object({ filter: text, effect, times: z.optional(z.int().check(z.gte(1))) }),
  }),
  z.object({ do: z.literal('switch'), id: index, isOn: z.boolean() }),
  z.object({ do: z.enum(['remove', 'read', 'forward', 'drop']), id: index }),
  z.object({ do: z.enum(['edit', 'answer']), id: index, text }),
  z.object({ do: z.literal('release') }),
]);

export function breakpointCommands({ servers, taps }: Workspace): Handlers<BreakpointCommands> {
  const own = (): GateEntry[] =>
    servers.all.map(({ gate, name, record }) =>
      Object.assign(gate.state, { key: record.saved.id, name, isTap: false }),
    );
  return {
    gates: [z.tuple([]), () => [...own(), ...taps.gates].filter(({ rules, held }) => rules.length + held.length > 0)],
    controlGate: [
      z.tuple([text, request]),
      (key, asked) =>
        (servers.all.find(({ record }) => record.saved.id === key)?.gate ?? taps.gateOf(key)).handle(asked),
    ],
  };
}
