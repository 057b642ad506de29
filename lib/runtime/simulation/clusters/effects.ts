import type { Row, RowKey } from "../../../core/table/table.ts";
import type { Finding } from "../../../diagnosis/finding.ts";
import { writeSignals } from "../../../diagnosis/ingest/store-signals.ts";
import type { IngestPorts } from "../../../diagnosis/ports.ts";
import { storePull } from "../../../diagnosis/progress/append.ts";
import type { ProgressSignal, Signal } from "../../../diagnosis/signal.ts";
import { fleetIncidents } from "../../../incidents/members.ts";

/** What a cluster in memory hands to the rest of the fleet. It is plain JSON, so it can come from another thread. */
export type ClusterEffect =
  | { type: "put"; row: Row<unknown> }
  | { type: "delete"; key: RowKey }
  | { type: "signals"; signals: Signal[] }
  | { type: "pull"; id: string; signal: ProgressSignal }
  | { type: "member"; finding: Finding; isNews: boolean };

export async function takeEffects(
  ports: IngestPorts,
  cluster: string,
  effects: readonly ClusterEffect[],
): Promise<void> {
  for (const effect of effects) {
    if (effect.type === "put") await ports.table.put(effect.row);
    else if (effect.type === "delete") await ports.table.delete(effect.key);
    else if (effect.type === "pull") await storePull(ports, cluster, effect.id, effect.signal);
    else if (effect.type === "signals") await writeSignals(ports, cluster, effect.signals);
    else await fleetIncidents(ports).storeMember(effect.finding, effect.isNews);
  }
}
