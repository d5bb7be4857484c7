import type { Violation } from '../../shared/schema/validate.ts';
import { api } from '../api.ts';
import { useQuery } from '../use-query.ts';

/** More would slow each keystroke. It is still checked when it is sent. */
const MAX_CHECKED_LENGTH = 1_000_000;

/** Checked in the engine, because a server's pattern may never finish. */
export function useViolations(schema: string | undefined, json: string | undefined): Violation[] | undefined {
  const { value } = useQuery(
    async () =>
      schema && json && json.length < MAX_CHECKED_LENGTH ? (await api.validate(schema, json)).violations : undefined,
    [schema, json],
  );
  return json === undefined ? undefined : value;
}
