import { sortedSet } from "../../core/lists.ts";
import type { Assessment, FindingChange } from "../engine/assessment.ts";
import type { Clock } from "../engine/findings/lifecycle.ts";
import { isRefined } from "../engine/problems/fingerprint.ts";
import type { TrackedCluster } from "../engine/tracked/cluster.ts";
import type { AssessPorts, FleetIncidents } from "../ports.ts";
import { withChanges } from "./find-changes.ts";
import { withNamespaceLabels } from "./namespace-labels.ts";

const mayOpen = ({ before, after }: FindingChange): boolean =>
  before?.finding.status !== "open" && (after?.finding.status === "open" || after?.noticedAt !== undefined);

/** The changes, and the findings that stay as they were. */
export function everyFinding(tracked: TrackedCluster, changes: readonly FindingChange[]): FindingChange[] {
  const changed = new Set(changes.map(({ after }) => after));
  const others = tracked.records().filter((record) => !changed.has(record));
  return [...changes, ...others.map((one) => ({ fingerprint: one.finding.fingerprint, before: one, after: one }))];
}

/** Advances a cluster, and completes its findings with what its signals cannot tell. */
export async function decide(
  ports: Pick<AssessPorts, "table" | "catalogue" | "config" | "now">,
  incidents: Pick<FleetIncidents, "openAmong">,
  tracked: TrackedCluster,
  clock: Clock,
): Promise<Assessment> {
  let assessment = tracked.advance(clock);
  // A fault that is new here joins its workload's open incident, if that names no variant.
  const arriving = assessment.findings.filter((change) => mayOpen(change) && isRefined(change.fingerprint));
  if (arriving.length > 0) {
    const causes = sortedSet(arriving.flatMap(({ after }) => after?.finding.cause ?? []));
    const open = await Promise.all(causes.map((cause) => incidents.openAmong(cause, tracked.plainFingerprints(cause))));
    const openInFleet = new Set(open.flat());
    if (openInFleet.size > 0) {
      for (const { fingerprint, before } of assessment.findings) tracked.restore(fingerprint, before);
      assessment = tracked.advance(clock, openInFleet);
    }
  }

  const explained = await withChanges(ports, tracked, everyFinding(tracked, assessment.findings));
  const labelled = await withNamespaceLabels(ports, tracked.setting.cluster, explained);
  const findings = labelled.filter(({ before, after }) => before !== after || before?.unpublished);
  for (const { fingerprint, after } of findings) if (after) tracked.restore(fingerprint, after);
  assessment.findings = findings;
  return assessment;
}
