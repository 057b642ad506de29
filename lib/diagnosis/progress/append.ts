import { concurrently } from "../../core/concurrently.ts";
import { digest } from "../../core/digest.ts";
import { groupBy } from "../../core/lists.ts";
import type { BasePorts } from "../../core/ports.ts";
import { familyOf } from "../engine/problems/objects.ts";
import { clusterStore } from "../rows.ts";
import type { ProgressSignal } from "../signal.ts";
import { batchesOf, PROGRESS_EXPIRY } from "./batch.ts";
import { placeInLog, podsPrefix, progressLog } from "./rows.ts";

/** A container's last pull is stored singly too, so that comparing a workload's image across the fleet need read no log. */
export function pullId({ object, owner, node, progress: [taken] }: ProgressSignal): string | undefined {
  if (taken?.step !== "Pulled" || !taken.image || object.kind !== "Pod") return undefined;
  return `${podsPrefix(familyOf(object, owner, node))}/pull/${digest(taken.container ?? taken.image)}`;
}

export const storePull = (
  { table, now }: BasePorts,
  cluster: string,
  id: string,
  pull: ProgressSignal,
): Promise<boolean> => clusterStore(table, cluster).progress.putIfNewer(id, pull, pull.rank, now() + PROGRESS_EXPIRY);

function lastPullsIn(signals: readonly ProgressSignal[]): Map<string, ProgressSignal> {
  const pulls = new Map<string, ProgressSignal>();
  for (const signal of signals) {
    const id = pullId(signal);
    if (id !== undefined && signal.rank >= (pulls.get(id)?.rank ?? "")) pulls.set(id, signal);
  }
  return pulls;
}

/** Stores progress with one write for each namespace. Nothing deletes a batch but the table's expiry, which is free. */
export async function appendProgress(
  ports: BasePorts,
  cluster: string,
  signals: readonly ProgressSignal[],
): Promise<void> {
  const { table, now, token } = ports;
  const { batches } = progressLog(table, cluster);
  const at = now();
  const rows = [...groupBy(signals, ({ object }) => object.namespace ?? "")].flatMap(([namespace, own]) =>
    batchesOf(own, at).map((batch) => ({ id: placeInLog(namespace, at) + token(), batch })),
  );
  await concurrently(rows, ({ id, batch }) => batches.put(id, batch, at + PROGRESS_EXPIRY));
  await concurrently([...lastPullsIn(signals)], ([id, pull]) => storePull(ports, cluster, id, pull));
}
