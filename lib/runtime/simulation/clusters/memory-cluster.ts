import { clusterLabels } from "../../../config/labels.ts";
import { sameAsStored } from "../../../core/json.ts";
import type { WakeUp, WorkerPorts } from "../../../core/ports.ts";
import { NO_LOG } from "../../../core/ports.ts";
import { memoryTable } from "../../../core/table/memory.ts";
import type { Table } from "../../../core/table/table.ts";
import { minutes } from "../../../core/time.ts";
import type { WorkResult } from "../../../core/work/reconcile.ts";
import { clockOf, nextLook } from "../../../diagnosis/assess/clock.ts";
import { decide } from "../../../diagnosis/assess/decide.ts";
import { isNewsToIncident } from "../../../diagnosis/assess/store-findings.ts";
import type { Catalogue } from "../../../diagnosis/causes/catalogue.ts";
import type { FindingChange } from "../../../diagnosis/engine/assessment.ts";
import { withSkew } from "../../../diagnosis/engine/skew.ts";
import { TrackedCluster } from "../../../diagnosis/engine/tracked/cluster.ts";
import { isEventFailure } from "../../../diagnosis/ingest/late-clocks.ts";
import { newestSignals, storeContext } from "../../../diagnosis/ingest/store-signals.ts";
import type { FleetIncidents, IngestPorts } from "../../../diagnosis/ports.ts";
import { pullId } from "../../../diagnosis/progress/append.ts";
import { clusterStore, fleetStore } from "../../../diagnosis/rows.ts";
import type { ProgressSignal, Signal } from "../../../diagnosis/signal.ts";
import type { Observation } from "../../../intake/observation.ts";
import type { Config } from "../../config/schema.ts";
import { ingestParts } from "../../ingest.ts";
import { interestIn } from "../../interest.ts";
import type { ClusterEffect } from "./effects.ts";

export interface MemorySetting {
  config: Config;
  catalogue: Catalogue;
  /** What the rest of the fleet may read. Runbooks read any signal, and insight compares the images that were pulled. */
  sharesSignals: "all" | "pulls" | "none";
  /** Runbooks and the digest also read the findings that have not been told. */
  sharesFindings: boolean;
}

/**
 * One cluster that takes the steps of `ingest` and `assess`, with its signals and findings in memory. Its few other
 * records are in a table of its own. It reads nothing of other clusters, and what they may read of it becomes effects.
 */
export class MemoryCluster {
  time = 0;
  readonly tracked: TrackedCluster;
  readonly ports: IngestPorts & WorkerPorts & { config: Config };
  /** The same table, for what nobody else reads. */
  readonly ownTable: Table = memoryTable();
  private effects: ClusterEffect[] = [];
  /** The image that was last shared, by workload and container. */
  private readonly pulled = new Map<string, string | undefined>();

  constructor(
    readonly name: string,
    private readonly setting: MemorySetting,
    wake: (wakeUps: WakeUp[]) => void = () => {},
  ) {
    const { config, catalogue } = setting;
    const labels = clusterLabels(config, name);
    this.tracked = new TrackedCluster({ cluster: name, labels, ...interestIn(config) }, catalogue);
    let tokens = 0;
    this.ports = {
      ...ingestParts(),
      table: this.mirrored(this.ownTable),
      config,
      catalogue,
      wake: async (wakeUps) => wake(wakeUps),
      now: () => this.time,
      deadline: () => this.time + minutes(1),
      token: () => String(++tokens),
      log: NO_LOG,
    };
  }

  /** Stores what is no signal, which Events never hold. */
  keepContext(observations: readonly Observation[]): Promise<void> {
    return storeContext(this.ports, this.name, [{ observations, signed: false }]);
  }

  /** Answers with the signals that they gave. */
  apply(observations: readonly Observation[]): Signal[] {
    const signals = newestSignals(this.ports, [{ observations, signed: false }], this.time).map((signal) =>
      isEventFailure(signal) ? withSkew(signal, undefined) : signal,
    );
    for (const signal of signals) this.tracked.apply(signal);
    const { sharesSignals } = this.setting;
    if (sharesSignals === "all" && signals.length > 0) this.effects.push({ type: "signals", signals });
    if (sharesSignals === "pulls") for (const signal of signals) if (signal.type === "progress") this.sharePull(signal);
    return signals;
  }

  async assess(incidents: Pick<FleetIncidents, "openAmong">, snapshot = false): Promise<WorkResult> {
    const { tracked } = this;
    const feed = await fleetStore(this.ownTable).feeds.get(this.name);
    const clock = clockOf(feed, this.time);
    clock.snapshot = snapshot;
    const { findings, idle, dueAt, changeFilter } = await decide(this.ports, incidents, tracked, clock);
    // A cause can take over a symptom's message only once the symptom has left it.
    const isFolded = ({ after }: FindingChange): number => Number(after?.finding.status === "folded");
    for (const change of findings.sort((a, b) => isFolded(b) - isFolded(a))) await this.publish(change);
    for (const signal of idle) tracked.signals.remove(signal);
    return { dueAt: nextLook(dueAt, feed, tracked.records(), this.time), note: changeFilter };
  }

  takeEffects(): ClusterEffect[] {
    const { effects } = this;
    this.effects = [];
    return effects;
  }

  private sharePull(signal: ProgressSignal): void {
    const id = pullId(signal);
    const image = signal.progress[0]?.image;
    if (id === undefined || this.pulled.get(id) === image) return;
    this.pulled.set(id, image);
    this.effects.push({ type: "pull", id, signal });
  }

  private async publish({ fingerprint, before, after }: FindingChange): Promise<void> {
    if (after?.finding.openedAt !== undefined && !sameAsStored(before?.finding, after.finding)) {
      this.effects.push({
        type: "member",
        finding: after.finding,
        isNews: isNewsToIncident(before?.finding, after.finding),
      });
    }
    if (!this.setting.sharesFindings) return;
    const { findings } = clusterStore(this.ports.table, this.name);
    await (after ? findings.put(fingerprint, after) : findings.delete(fingerprint));
  }

  private mirrored(table: Table): Table {
    return {
      ...table,
      put: async (row, condition) => {
        const isStored = await table.put(row, condition);
        if (isStored) this.effects.push({ type: "put", row });
        return isStored;
      },
      delete: async (key, upToStamp) => {
        await table.delete(key, upToStamp);
        if (!(await table.get(key))) this.effects.push({ type: "delete", key });
      },
    };
  }
}
