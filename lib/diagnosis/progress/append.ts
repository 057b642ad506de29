import { concurrently } from "../../core/concurrently.ts";
import { digest } from "../../core/digest.ts";
import { compareText, groupBy } from "../../core/lists.ts";
import type { BasePorts } from "../../core/ports.ts";
import { familyOf } from "../engine/problems/objects.ts";
import { clusterStore } from "../rows.ts";
import type { ProgressSignal } from "../signal.ts";
import { batchesOf, PROGRESS_EXPIRY } from "./batch.ts";
import { placeInLog, podsPrefix, progressLog } from "./rows.ts";

/** By id. They are stored singly too, so that comparing a workload's image across the fleet need read no log. */
function lastPullsIn(signals: readonly ProgressSignal[]): Map<string, ProgressSignal> {
  const pulls = signals.flatMap((signal): [string, ProgressSignal][] => {
    const { object, owner, node, progress } = signal;
    const [{ step, image, container } = {}] = progress;
    if (step !== "Pulled" || !image || object.kind !== "Pod") return [];
    return [[`${podsPrefix(familyOf(object, owner, node))}/pull/${digest(container ?? image)}`, signal]];
  });
  return new Map(pulls.sort(([, a], [, b]) => compareText(a.rank, b.rank)));
}

/** Stores progress with one write for each namespace. Nothing deletes a batch but the table's expiry, which is free. */
export async function appendProgress(
  { table, now, token }: BasePorts,
  cluster: string,
  signals: readonly ProgressSignal[],
): Promise<void> {
  const { batches } = progressLog(table, cluster);
  const { progress } = clusterStore(table, cluster);
  const at = now();
  const rows = [...groupBy(signals, ({ object }) => object.namespace ?? "")].flatMap(([namespace, own]) =>
    batchesOf(own, at).map((batch) => ({ id: placeInLog(namespace, at) + token(), batch })),
  );
  await concurrently(rows, ({ id, batch }) => batches.put(id, batch, at + PROGRESS_EXPIRY));
  await concurrently([...lastPullsIn(signals)], ([id, pull]) =>
    progress.putIfNewer(id, pull, pull.rank, at + PROGRESS_EXPIRY),
  );
}
