// A pod's containers share one network, so of two that listen on a port, the slower one dies.
import { minutes } from "../../../core/time.ts";
import { quoted } from "../compare.ts";
import type { ClusterView, Mismatch } from "../view.ts";

const FEWEST_RESTARTS = 2;
/** A program binds its port as it starts. */
const LONGEST_START = minutes(2);

export function* sharedPortMismatches(view: ClusterView): Generator<Mismatch> {
  for (const pod of view.all("Pod")) {
    if (!pod.isLive || pod.isReady || pod.runs.length < 2) continue;
    const containers = pod.spec.pod?.containers.filter(({ init }) => !init) ?? [];
    const up = containers.filter(({ name }) => pod.runs.some((run) => run.name === name && run.ready));
    const isKilled = pod.reports.some(({ type }) => type === "killed");
    for (const { name, init, ready, restarts, last, lastWords } of pod.runs) {
      const lasted = (last?.finishedAt ?? 0) - (last?.startedAt ?? 0);
      const diesAtStart = !ready && restarts >= FEWEST_RESTARTS && last?.reason === "Error" && lasted <= LONGEST_START;
      if (!diesAtStart || lastWords || isKilled) continue;
      for (const { port, protocol } of containers.find((one) => one.name === name)?.ports ?? []) {
        const holder = up.find(({ ports }) =>
          ports.some((other) => other.port === port && other.protocol === protocol),
        );
        if (!holder) continue;
        const compared = `Containers ${quoted([holder.name])} and ${quoted([name])} both declare port ${port}, and only the first stays up.`;
        yield {
          on: pod,
          container: { name, init },
          cause: "container.port-taken",
          subject: `port ${port}`,
          details: { compared },
        };
      }
    }
  }
}
