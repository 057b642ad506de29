import { SWEEP_PERIOD, type SweepPorts, type WakeUp } from "../core/ports.ts";
import { parsePartition } from "../core/work/partition.ts";
import { checkFeeds } from "../diagnosis/fleet/feeds.ts";
import { recountFleet } from "../diagnosis/fleet/fleet-size.ts";

/** A whole fleet falls due together, and its clusters write to the same partitions. It also leaves workers for people. */
const MOST_IN_A_SECOND = 250;
const LONGEST_DELAY = 900;

/** Each at its own time, or as soon after as there is room. Each kind has its own turns, so none waits for another. */
function inTurns(wakeUps: WakeUp[]): WakeUp[] {
  if (wakeUps.length <= MOST_IN_A_SECOND) return wakeUps;
  const nextTurns = new Map<string, number>();
  return wakeUps
    .sort((a, b) => a.delaySeconds - b.delaySeconds)
    .map(({ partition, delaySeconds }) => {
      const { kind } = parsePartition(partition);
      const turn = Math.max(nextTurns.get(kind) ?? 0, delaySeconds * MOST_IN_A_SECOND);
      nextTurns.set(kind, turn + 1);
      return { partition, delaySeconds: Math.min(LONGEST_DELAY, Math.floor(turn / MOST_IN_A_SECOND)) };
    });
}

/** Wakes every work item that is due before the next sweep. With no period, all are woken at once. */
export async function wakeDue(ports: SweepPorts, period: number): Promise<void> {
  const now = ports.now();
  const due = await ports.table.due(Math.max(now, now + period - 1));
  const wakeUps = due.map(({ partition, dueAt }) => ({
    partition,
    delaySeconds: Math.max(0, Math.ceil((dueAt - now) / 1000)),
  }));
  await ports.wake(period > 0 ? inTurns(wakeUps) : wakeUps);
}

export async function sweep(ports: SweepPorts, period: number = SWEEP_PERIOD): Promise<void> {
  // A wake-up that the queue refuses must not hide a silent cluster.
  await wakeDue(ports, period).finally(() => checkFeeds(ports));
  await recountFleet(ports.table);
}
