// The runtime starts a container inside that container's own memory limit, and often dies there without saying why.
import { sumOf } from "../../../core/lists.ts";
import { amountOf, quoted } from "../compare.ts";
import type { ClusterView, Mismatch } from "../view.ts";

const TOO_LITTLE = amountOf("20Mi");

export function* memoryMismatches(view: ClusterView): Generator<Mismatch> {
  for (const pod of view.all("Pod")) {
    const report = pod.reports.find((one) => one.type === "runtime-died");
    if (!report || !pod.isLive || pod.isReady) continue;
    const { stage } = report;
    // A sandbox has the sum of its containers' limits, and no limit if one of them has none.
    const runs = pod.runs.filter(({ name, init }) =>
      stage === "sandbox" ? !init : name === (report.container ?? name),
    );
    const isTiny =
      sumOf(runs, ({ memoryLimit = "" }) => amountOf(memoryLimit) || Number.POSITIVE_INFINITY) <= TOO_LITTLE;
    const [run] = runs;
    if (!run || !isTiny) continue;
    const limits = quoted(runs.flatMap(({ memoryLimit }) => memoryLimit ?? []));
    yield {
      on: pod,
      container: stage === "create" ? { name: run.name, init: run.init } : undefined,
      cause: "container.oom-killed",
      details: { compared: `The runtime dies while it starts the pod, whose memory limit is ${limits}.`, stage },
    };
  }
}
