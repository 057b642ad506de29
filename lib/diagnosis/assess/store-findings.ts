import { concurrently } from "../../core/concurrently.ts";
import { sameAsStored } from "../../core/json.ts";
import { joined, picked } from "../../core/lists.ts";
import type { BasePorts } from "../../core/ports.ts";
import type { FindingChange } from "../engine/assessment.ts";
import type { FindingRecord } from "../engine/findings/lifecycle.ts";
import type { Finding } from "../finding.ts";
import type { FleetIncidents } from "../ports.ts";
import type { ClusterStore } from "../rows.ts";

/** What its incident must hear at once. Counts can wait until it next looks. */
const essenceOf = (finding: Finding | undefined): unknown =>
  finding && [
    finding.status,
    finding.severity,
    finding.openedAt,
    finding.symptoms,
    finding.absorbed,
    finding.shares.map(({ workload, active, failing, settling, ended }) => [
      workload,
      active,
      failing,
      settling,
      ended?.status,
    ]),
    joined(picked(finding.shares, ({ alerts }) => alerts)),
    finding.namespaceLabels,
    picked(finding.targets, ({ object, active }) => (active ? object.name : undefined)),
    finding.status !== "open" && finding.lastSeen,
  ];

export const isNewsToIncident = (before: Finding | undefined, after: Finding): boolean =>
  !sameAsStored(essenceOf(before), essenceOf(after));

/** Stores one cluster's changed findings, and hands those that have been told to their incidents. */
export async function storeFindings(
  ports: BasePorts,
  incidents: FleetIncidents,
  store: ClusterStore,
  findings: readonly FindingChange[],
): Promise<void> {
  const publish = ({ finding }: FindingRecord): Promise<void> => incidents.storeMember(finding, true);

  async function apply({ fingerprint, before, after }: FindingChange): Promise<void> {
    if (before?.unpublished) await publish(before);
    if (!after) return before && store.findings.delete(fingerprint);
    if (sameAsStored(before, after)) return;

    const told = after.finding.openedAt !== undefined;
    if (told && isNewsToIncident(before?.finding, after.finding)) {
      // The record comes first: a member that its cluster has no record of would stay open for ever.
      await store.findings.put(fingerprint, { ...after, unpublished: true });
      await publish(after);
      const { cluster, status, reason } = after.finding;
      if (status !== before?.finding.status)
        ports.log.info("finding changed", { cluster, fingerprint, status, reason });
    } else if (told && !sameAsStored(before?.finding, after.finding)) {
      await incidents.storeMember(after.finding, false);
    }
    await store.findings.put(fingerprint, after);
  }

  // A cause can take over a symptom's message only once the symptom has left it. Until the cause is stored as
  // having absorbed it, though, a crash would lose the link, so the link is stored first.
  const folding = findings.filter(({ after }) => after?.finding.status === "folded");
  if (folding.length > 0) {
    const absorbing = findings.filter(
      ({ before, after }) => (after?.finding.absorbed?.length ?? 0) > (before?.finding.absorbed?.length ?? 0),
    );
    await concurrently(
      absorbing,
      async ({ fingerprint, after }) => after && store.findings.put(fingerprint, { ...after, unpublished: true }),
    );
    await concurrently(folding, apply);
  }
  await concurrently(
    findings.filter(({ after }) => after?.finding.status !== "folded"),
    apply,
  );
}
