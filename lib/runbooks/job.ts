import type { BasePorts } from "../core/ports.ts";
import { cleanText } from "../core/text/clean.ts";
import { days } from "../core/time.ts";
import { moved, standsAs } from "./decisions/decide.ts";
import type { Started } from "./decisions/verify.ts";
import type { RunbookPorts } from "./ports.ts";
import { pauseOn, type RunStore, runbookStore, runKey } from "./rows.ts";
import type { Run, RunStanding, RunStep } from "./run.ts";

export const RUNS_KEPT = days(90);

/** One look at the runs of a fingerprint. */
export interface RunbookJob {
  ports: RunbookPorts;
  fingerprint: string;
  store: RunStore;
  /** By key, as last stored. */
  runs: Map<string, Run>;
  pass: number;
}

/** Asks the table every time. */
export const isPaused = async ({ table }: BasePorts, runbook: string): Promise<boolean> =>
  pauseOn(await runbookStore(table).pauses.all(), runbook) !== undefined;

/** False when `change` gives nothing, as it does when another worker got there first. */
async function write(
  job: RunbookJob,
  key: string,
  change: (stored: Run | undefined) => Run | undefined,
): Promise<boolean> {
  const { ports, store, runs, pass } = job;
  const run = await store.runs.update(key, ports.token(), change, ports.now() + RUNS_KEPT);
  if (!run) return false;
  const before = runs.get(key);
  runs.set(key, run);
  if (run.history.at(-1)?.pass === pass && run.history.length > (before?.history.length ?? 0)) {
    const { id, runbook, incident, cluster, object, outcome, reason, approvedBy } = run;
    ports.log.info("run changed", { run: id, runbook, incident, cluster, object, outcome, reason, approvedBy });
  }
  return true;
}

/** Stores where a run stands, unless it has started meanwhile. */
export const writeUnstarted = (
  job: RunbookJob,
  run: Parameters<typeof moved>[0],
  standing: RunStanding,
  at: number,
): Promise<boolean> =>
  write(job, runKey(run), (stored) =>
    stored?.start ? undefined : moved({ ...run, history: stored?.history }, standing, at, job.pass),
  );

/** Takes a started run one step on, unless it has moved since it was read. Answers with the run as stored. */
export async function advance(
  job: RunbookJob,
  run: Started,
  { standing, start, detail }: RunStep,
): Promise<Started | undefined> {
  const next = { ...run, start: { ...run.start, ...start }, detail: detail && cleanText(detail, 300) };
  const after = standing ? { ...moved(next, standing, job.ports.now(), job.pass), start: next.start } : next;
  const unmoved = (stored: Run | undefined): boolean =>
    standsAs(stored, run) && stored?.start?.calls === run.start.calls && stored?.start?.doneAt === run.start.doneAt;
  return (await write(job, runKey(run), (stored) => (unmoved(stored) ? after : undefined))) ? after : undefined;
}
