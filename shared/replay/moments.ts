/** Tells a timestamp that follows the clock from a date that is data. */

const CLOCK = String.raw`\d\d?:\d\d:\d\d(?:\.\d+)?(?:\s?[AP]M)?`;
const ISO = String.raw`\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:Z|[+-]\d\d:?\d\d)?)?`;
const WORDED = String.raw`(?:[A-Z][a-z]{2},? )?(?:\d\d? [A-Z][a-z]{2}|[A-Z][a-z]{2} \d\d?,?) \d{4},? ${CLOCK}`;
const SLASHED = String.raw`\d\d?/\d\d?/\d{4}(?:,? ${CLOCK})?`;

export const MOMENT_PATTERN = [ISO, WORDED, SLASHED, CLOCK].join('|');

const WHOLE_MOMENT = new RegExp(`^(?:${MOMENT_PATTERN})$`);
const WHOLE_CLOCK = new RegExp(`^${CLOCK}$`);
/** Seconds, or a finer unit, since 1970. */
const EPOCH = /^([12]\d{9})(\d{3}|\d{6}|\d{9}|\.\d+)?$/;

const SECOND = 1000;
const DAY = 86_400_000;
/** Every time zone is a whole number of these from UTC. */
const ZONE_STEP = 900_000;
const WIDEST_ZONE = 50_400_000;
/** A remote server's clock is a little off. */
const SKEW = 1500;

export interface Moment {
  /** Read as UTC where it names no zone. */
  ms: number;
  /** How much it leaves out: a second, a minute or a day. */
  grain: number;
  hasZone: boolean;
  hasDate: boolean;
  /** The same for two that are written the same way. */
  form: string;
}

/** When a call was made, by the wall clock. */
export interface CallTimes {
  /** The start of its capture. */
  since: number;
  sent: number;
  ended: number;
}

export function momentOf(token: string): Moment | undefined {
  const [, seconds, finer] = EPOCH.exec(token) ?? [];
  if (seconds) {
    const ms = Number(`${seconds}.${finer?.replace('.', '') ?? 0}`) * SECOND;
    return {
      ms,
      grain: finer ? 1 : SECOND,
      hasZone: true,
      hasDate: true,
      form: `epoch ${finer?.startsWith('.') ? 0 : (finer?.length ?? 0)}`,
    };
  }
  if (!WHOLE_MOMENT.test(token)) return undefined;
  const hasDate = !WHOLE_CLOCK.test(token);
  const hasZone = token.includes(':') && /(?:Z|[+-]\d\d:?\d\d)$/.test(token);
  const ms = Date.parse(`${hasDate ? '' : '1970-01-01 '}${hasZone ? token : `${token.replace(/(?<=\d)T/, ' ')} UTC`}`);
  const grain = /\.\d/.test(token) ? 1 : /:\d\d:\d\d/.test(token) ? SECOND : token.includes(':') ? 60_000 : DAY;
  const form = token
    .replace(/\.\d+|\s?[AP]M$/g, '')
    .replace(/[+-]\d\d:?\d\d$/, (end) => (hasZone ? '+' : end))
    .replace(/\d+|[A-Z][a-z]{2}/g, '0');
  return Number.isNaN(ms) ? undefined : { ms, grain, hasZone, hasDate, form };
}

const modulo = (value: number, period: number): number => ((value % period) + period) % period;

function wasNow({ ms, grain, hasZone, hasDate }: Moment, { since, sent, ended }: CallTimes): boolean {
  const isWithin = (time: number, from: number, period: number): boolean => {
    const start = from - grain - SKEW;
    const offset = period === Infinity ? time - start : modulo(time - start, period);
    return offset >= 0 && offset <= ended + SKEW - start;
  };
  const period = hasDate ? Infinity : DAY;
  const local = ms + new Date(sent).getTimezoneOffset() * 60_000;
  if (isWithin(ms, since, period) || (!hasZone && isWithin(local, since, period))) return true;
  // In an unknown zone, only the minutes and seconds of the call itself can be recognised.
  const isNear = !hasDate || Math.abs(ms - sent) <= WIDEST_ZONE;
  return !hasZone && grain <= SECOND && isNear && isWithin(ms, sent, ZONE_STEP);
}

export const wasRecent = ({ ms, hasDate }: Moment, { sent }: CallTimes): boolean =>
  !hasDate || !(Math.abs(ms - sent) > DAY);

/** Both were the time of their run, or both lie equally far from it, as an expiry does. */
export function followsClock(before: Moment, after: Moment, past: CallTimes, now: CallTimes): boolean {
  if (wasNow(before, past) && wasNow(after, now)) return true;
  const grain = Math.max(before.grain, after.grain);
  const moved = after.ms - before.ms;
  return (
    grain <= SECOND &&
    Math.abs(before.ms - past.sent) < 400 * DAY &&
    moved > now.sent - past.ended - Math.max(grain, 50) &&
    moved < now.ended - past.sent + Math.max(grain, 50)
  );
}
