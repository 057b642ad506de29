import { groupBy } from "../../core/lists.ts";
import { objectId } from "../../diagnosis/engine/signals.ts";
import type { Member } from "../../incidents/episodes.ts";
import type { Run, RunStanding } from "../run.ts";

/** Runs of one runbook that came to the same standing, as one paragraph of a thread reply. */
export type RunReport = RunStanding & { runbook: string; action: string; runs: Run[] };

/** Tells which runs are on these members. */
export function visibleIn(members: readonly Member[]): (run: Run) => boolean {
  const byCluster = groupBy(members, ({ cluster }) => cluster);
  return ({ cluster, workload, object }) =>
    (byCluster.get(cluster) ?? []).some(
      ({ shares, targets }) =>
        shares.some((share) => share.workload === workload) ||
        targets.some((target) => objectId(target.object) === objectId(object)),
    );
}

/** Set for a report that a thread hears once, however many targets it later holds for. */
export function mentionKey({ runbook, outcome, reason, runs }: RunReport): string | undefined {
  const unstarted = outcome === "dry-run" || (outcome === "refused" && !runs.some(({ start }) => start));
  return unstarted ? `${runbook}/${outcome}/${reason}` : undefined;
}

/** The runbook has stopped, so a person has to take over. */
export const isAlarming = ({ outcome }: RunStanding): boolean => outcome === "no-effect" || outcome === "failed";

/** The button says the first, whoever silenced it wants the second unsaid, and another run's reply says the rest. */
const goesWithoutSaying = ({ outcome, reason }: RunStanding): boolean =>
  reason === "needs-approval" ||
  reason === "silenced" ||
  reason === "rollout-stopped" ||
  (outcome === "refused" && reason === "outranked");

/** What a thread has yet to hear of the changes up to pass `upTo`. Results come before the starts that they allowed. */
export function reportsOf(
  runs: readonly Run[],
  heard: { through: number; mentioned: string[] },
  upTo: number,
): RunReport[] {
  const changes = runs
    .flatMap((run) => run.history.map((change) => ({ run, change })))
    .filter(({ change }) => change.pass > heard.through && change.pass <= upTo && !goesWithoutSaying(change))
    .sort(
      (a, b) =>
        a.change.pass - b.change.pass || Number(a.change.reason === "wave") - Number(b.change.reason === "wave"),
    );
  const groups = groupBy(changes, ({ run, change }) =>
    [run.runbook, change.outcome, change.reason, run.aim?.words].join("/"),
  );
  return [...groups.values()]
    .flatMap((group): RunReport[] => {
      const [first] = group;
      return first
        ? [{ ...first.change, runbook: first.run.runbook, action: first.run.action, runs: group.map(({ run }) => run) }]
        : [];
    })
    .filter((report) => !heard.mentioned.includes(mentionKey(report) ?? ""));
}
