import { sortedSet } from "../../core/lists.ts";
import { sharedThingOf } from "../causes/shared-things.ts";
import type { FindingChange } from "../engine/assessment.ts";
import type { Finding } from "../finding.ts";
import { namespaceOf } from "../match/match.ts";
import { namespaceRows } from "../namespace-rows.ts";
import type { AssessPorts, Matching } from "../ports.ts";

/** Past this many namespaces, one query for all costs less than a read for each. */
const MOST_READS = 12;

/** The namespace labels that some `match` of the config asks about. */
export function labelsInUse({ routes, silences, runbooks = [] }: Matching): string[] {
  return sortedSet(
    [...routes, ...silences, ...runbooks].flatMap(({ match }) => Object.keys(match?.namespaceLabels ?? {})),
  );
}

const namespacesOf = (finding: Finding): string[] =>
  sortedSet([
    ...finding.shares.flatMap((share) => namespaceOf(finding, share) ?? []),
    ...[sharedThingOf(finding)?.service?.namespace ?? []].flat(),
  ]);

/** Gives each finding those labels of its namespaces that are in use. */
export async function withNamespaceLabels(
  { table, config }: Pick<AssessPorts, "table" | "config">,
  cluster: string,
  changes: FindingChange[],
): Promise<FindingChange[]> {
  const keys = labelsInUse(config);
  if (keys.length === 0) return changes;
  const rows = namespaceRows(table, cluster);
  const names = sortedSet(changes.flatMap(({ after }) => (after ? namespacesOf(after.finding) : [])));
  const stored = await (names.length > MOST_READS ? rows.all() : Promise.all(names.map((name) => rows.get(name))));
  const known = new Map(stored.map((namespace) => [namespace?.name, Object.entries(namespace?.labels ?? {})]));

  return changes.map((change) => {
    if (!change.after) return change;
    const labelled = namespacesOf(change.after.finding).flatMap((name) => {
      const used = (known.get(name) ?? []).filter(([key]) => keys.includes(key));
      return used.length > 0 ? [[name, Object.fromEntries(used)]] : [];
    });
    const finding = { ...change.after.finding, namespaceLabels: Object.fromEntries(labelled) };
    return { ...change, after: { ...change.after, finding } };
  });
}
