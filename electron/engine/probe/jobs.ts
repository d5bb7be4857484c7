import vm from 'node:vm';
import type { CasePage } from '../../../shared/probe/cases.ts';
import type { Exchange, Judgement } from '../../../shared/probe/judge.ts';
import { validate } from '../check/validate.ts';

export interface ProbeJobs {
  /** Undefined when the schema is too tangled. */
  probeCases(schema: string, seed: number, mixes: number, from: number): Promise<CasePage | undefined>;
  judgeProbe(exchange: Exchange): Promise<Judgement>;
}

const PLANNING_MS = 3000;

export function probeJobs(): ProbeJobs {
  return {
    async probeCases(...args) {
      const { casesOf } = await import('../../../shared/probe/cases.ts');
      try {
        return vm.runInNewContext('plan()', { plan: () => casesOf(...args) }, { timeout: PLANNING_MS }) as CasePage;
      } catch (error) {
        if (error instanceof RangeError || (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT')
          return undefined;
        throw error;
      }
    },
    judgeProbe: async (exchange) => (await import('../../../shared/probe/judge.ts')).judge(exchange, validate),
  };
}
