import { seconds } from "../../core/time.ts";

/** In records. A cluster in real trouble sends tens a second. */
export const RATE = { perSecond: 200, burst: 10_000 } as const;
const LONGEST_WAIT_SECONDS = 60;

/** A token bucket for each cluster. A request is paid for afterwards, since only reading it shows its cost. */
export interface Allowances {
  /** Zero when the cluster may send now. */
  secondsToWait(cluster: string): number;
  spend(cluster: string, records: number): void;
}

export function createAllowances(now: () => number, rate: { perSecond: number; burst: number }): Allowances {
  const buckets = new Map<string, { left: number; at: number }>();
  function leftOf(cluster: string): number {
    const { left, at } = buckets.get(cluster) ?? { left: rate.burst, at: now() };
    return Math.min(rate.burst, left + (rate.perSecond * (now() - at)) / seconds(1));
  }
  return {
    secondsToWait: (cluster) => Math.max(0, Math.ceil(-leftOf(cluster) / rate.perSecond)),
    spend(cluster, records) {
      const left = Math.max(leftOf(cluster) - records, -LONGEST_WAIT_SECONDS * rate.perSecond);
      buckets.set(cluster, { left, at: now() });
    },
  };
}
