import { concurrently } from "../../core/concurrently.ts";
import { sameAsStored } from "../../core/json.ts";
import { groupBy, joined, picked, sortedSet } from "../../core/lists.ts";
import { minutes } from "../../core/time.ts";
import { changesBefore, failingByFamily } from "../changes/find.ts";
import { familyPrefix, revisionRows, versionRows } from "../changes/rows.ts";
import type { FindingChange } from "../engine/assessment.ts";
import type { TrackedCluster } from "../engine/tracked/cluster.ts";
import type { Finding } from "../finding.ts";
import type { AssessPorts } from "../ports.ts";

/** Revisions may arrive after the failure. Later, what was found stands, as its evidence expires. */
const LOOK_FOR = minutes(10);
/** Past this many workloads, one query for all costs less than one for each. */
const MOST_QUERIES = 12;

/** The ReplicaSets, or other makers, of the objects that fail now. */
const makersOf = (finding: Finding | undefined): string[] =>
  sortedSet(
    picked(finding?.targets ?? [], ({ active, owner, object }) =>
      active ? (owner?.name ?? object.name.replace(/-[^-]*$/, "")) : undefined,
    ),
  );

const isYoung = ({ activeSince = 0 }: Finding, wall: number): boolean => wall < activeSince + LOOK_FOR;

function needsLook({ before, after }: FindingChange, wall: number): boolean {
  if (after?.finding.status !== "open" || !after.finding.targets.some(({ active }) => active)) return false;
  if (isYoung(after.finding, wall)) return true;
  const known = before === after ? undefined : makersOf(before?.finding);
  return known !== undefined && makersOf(after.finding).some((maker) => !known.includes(maker));
}

/** Gives each open finding what changed just before it began, and what deploys its workloads. */
export async function withChanges(
  { table, catalogue, now }: Pick<AssessPorts, "table" | "catalogue" | "now">,
  tracked: TrackedCluster,
  findings: FindingChange[],
): Promise<FindingChange[]> {
  const wall = now();
  const due = new Set(findings.filter((one) => needsLook(one, wall)));
  if (due.size === 0) return findings;
  const { cluster } = tracked.setting;
  const families = sortedSet(
    joined(picked([...due], ({ after }) => after && failingByFamily(after.finding).map(([family]) => family))),
  );
  const rows = revisionRows(table, cluster);
  const prefixes = families.length > MOST_QUERIES ? [""] : families.map(familyPrefix);
  const [versions, stored] = await Promise.all([
    versionRows(table).get(cluster),
    concurrently(prefixes, (prefix) => rows.all(prefix)),
  ]);
  const revisions = groupBy(joined(stored), ({ family }) => family);
  const historyOf = (family: string) => ({
    revisions: revisions.get(family) ?? [],
    signals: tracked.signals.ofWorkload(family),
  });

  return findings.map((one) => {
    if (!one.after || !due.has(one)) return one;
    const { finding } = one.after;
    const found = changesBefore(finding, catalogue.get(finding.cause), historyOf, versions);
    const changes = found.changes ?? (isYoung(finding, wall) ? undefined : finding.changes);
    const next = { ...finding, changes, releases: found.releases ?? finding.releases };
    return sameAsStored(next, finding) ? one : { ...one, after: { ...one.after, finding: next } };
  });
}
