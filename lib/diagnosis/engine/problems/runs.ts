// A random suffix may spell something like a word. Its name alone cannot tell, but the runs beside it can.

import { groupBy } from "../../../core/lists.ts";
import { suffixOf } from "../../../core/names/generated.ts";
import { workloadKey } from "../../../core/names/workload.ts";
import { fingerprintOf } from "./fingerprint.ts";
import type { Problem } from "./problem.ts";

/** Nobody chooses this many last words that all have one length. */
const MANY_RUNS = 6;

/** The problems of runs that belong to one series, each with the fingerprint of that series. */
export function runsAmong(problems: readonly Problem[], variants: Map<Problem, string>): Map<Problem, string> {
  const runs = problems.flatMap((problem) => {
    const { root } = problem;
    const { workload } = root.object;
    const suffix = workload && workload.kind !== "DaemonSet" && suffixOf(workload);
    if (!suffix) return [];
    const series = { ...workload, name: suffix.stem };
    const object = { ...root.object, workload: series, family: workloadKey(series) };
    const fingerprint = fingerprintOf({ ...root, object }, variants.get(problem));
    return { ...suffix, problem, name: workload.name, fingerprint };
  });
  const inSeries = [...groupBy(runs, ({ fingerprint, length }) => `${length} ${fingerprint}`).values()].filter(
    (alike) => alike.some(({ isRandom }) => isRandom) || new Set(alike.map(({ name }) => name)).size >= MANY_RUNS,
  );
  return new Map(inSeries.flat().map(({ problem, fingerprint }) => [problem, fingerprint]));
}
