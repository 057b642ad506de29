/** Lambda refuses a lower `MaximumConcurrency`. */
const LEAST = 2;
/** Enough for the gateway, Slack and the sweep. In a small account they get half. */
const KEPT_FREE = 50;

/**
 * How many instances each queue may keep busy, in an account that runs `quota` at once. Past its quota Lambda throttles
 * any function: a click or a cluster is turned away, and a queue's message uses up the tries before its dead letters.
 * Reserving instances would not do, as Lambda lets a small account reserve none.
 */
export function fittedConcurrency(wanted: number[], quota: number): number[] {
  const room = Math.max(quota / 2, quota - KEPT_FREE);
  const total = wanted.reduce((sum, count) => sum + count, 0);
  return wanted.map((count) => Math.max(LEAST, Math.min(count, Math.floor((count * room) / total))));
}
