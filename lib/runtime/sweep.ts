import { SWEEP_PERIOD, type SweepPorts } from "../core/ports.ts";
import { checkFeeds } from "../diagnosis/fleet/feeds.ts";
import { recountFleet } from "../diagnosis/fleet/fleet-size.ts";

/** Wakes every work item that is due before the next sweep, each at its own time. */
export async function wakeDue(ports: SweepPorts, period: number): Promise<void> {
  const now = ports.now();
  const due = await ports.table.due(Math.max(now, now + period - 1));
  const wakeUps = due.map(({ partition, dueAt }) => ({
    partition,
    delaySeconds: Math.max(0, Math.ceil((dueAt - now) / 1000)),
  }));
  await ports.wake(wakeUps);
}

export async function sweep(ports: SweepPorts, period: number = SWEEP_PERIOD): Promise<void> {
  // A wake-up that the queue refuses must not hide a silent cluster.
  await wakeDue(ports, period).finally(() => checkFeeds(ports));
  await recountFleet(ports.table);
}
