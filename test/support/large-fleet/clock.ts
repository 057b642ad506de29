// A virtual clock on which calls take time, so that workers overlap as they do in a deployment.
import { setImmediate as settle } from "node:timers/promises";

/** How long a request to AWS takes, and so the clock's step. */
export const REQUEST_MS = 8;

/** Whoever waits with one of these is charged for the processor time that follows each wait. */
export interface Stopwatch {
  cpuMs: number;
}

export function steppedClock(start: number) {
  let time = start;
  const waiting = new Map<number, { resume(): void; watch?: Stopwatch }[]>();

  function wait(milliseconds: number, watch?: Stopwatch): Promise<void> {
    const at = time + Math.max(1, Math.ceil(milliseconds / REQUEST_MS)) * REQUEST_MS;
    if (!waiting.has(at)) waiting.set(at, []);
    return new Promise((resume) => waiting.get(at)?.push({ resume, watch }));
  }

  async function step(): Promise<void> {
    time += REQUEST_MS;
    const due = waiting.get(time);
    if (!due) return;
    waiting.delete(time);
    for (const { resume, watch } of due) {
      if (!watch) continue;
      const before = process.cpuUsage();
      resume();
      await settle();
      watch.cpuMs += process.cpuUsage(before).user / 1000;
    }
    for (const { resume } of due) resume();
    await settle();
  }

  return {
    now: () => time,
    wait,
    async runWhile(goesOn: () => boolean): Promise<void> {
      await settle();
      while (goesOn()) await (waiting.has(time + REQUEST_MS) ? step() : void step());
    },
  };
}
