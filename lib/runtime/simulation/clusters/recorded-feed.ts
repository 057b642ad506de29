import { progressNear } from "../../../diagnosis/assess/read-cluster.ts";
import { lastFactRows } from "../../../diagnosis/fleet/census-rows.ts";
import { checkFeeds, storeHeartbeat, storeTick } from "../../../diagnosis/fleet/feeds.ts";
import { noteUpgrades } from "../../../diagnosis/ingest/note-upgrades.ts";
import { clusterStore, fleetStore } from "../../../diagnosis/rows.ts";
import type { Signal } from "../../../diagnosis/signal.ts";
import type { Heartbeat } from "../../../intake/heartbeat.ts";
import type { MemoryCluster } from "./memory-cluster.ts";

/** A recorded cluster's heartbeats and Watchdog alerts, and the sweep's check that they go on. */
export class RecordedFeed {
  /** What the sweep has stored of outages. */
  private outages: Signal[] = [];

  constructor(private readonly cluster: MemoryCluster) {}

  async isExpected(): Promise<boolean> {
    const { feeds, watchdogs } = fleetStore(this.cluster.ownTable);
    const { name } = this.cluster;
    return ((await feeds.get(name)) ?? (await watchdogs.get(name))) !== undefined;
  }

  async hear(heartbeat: Heartbeat): Promise<void> {
    const { ports, name, time } = this.cluster;
    await noteUpgrades(ports, name, { heartbeat, signed: false });
    await storeHeartbeat(ports, heartbeat, time, false);
  }

  async check(): Promise<void> {
    const { ports, ownTable, name, tracked, time } = this.cluster;
    await checkFeeds({ ...ports, sendEvent: () => storeTick({ ...ports, table: ownTable }, time) });
    const failures = await clusterStore(ownTable, name).failures.all();
    const stored = [...failures, ...(await progressNear(ports, name, failures)).progress];
    for (const signal of this.outages) if (!stored.includes(signal)) tracked.signals.remove(signal);
    for (const signal of stored) if (!this.outages.includes(signal)) tracked.signals.put(signal);
    this.outages = stored;
  }

  /** From here on the cluster is judged by the clock, like one with no agent. Its facts stay known. */
  async endHeartbeats(): Promise<void> {
    const { ports, name } = this.cluster;
    const { feeds, silent } = fleetStore(ports.table);
    const feed = await feeds.get(name);
    if (!feed) return;
    // Its last heartbeat may be the one that ends an outage.
    if (await silent.get(name)) await this.check();
    await lastFactRows(ports.table).put(name, { cluster: name, facts: feed.heartbeat.facts });
    await feeds.delete(name);
  }

  async endWatchdog(): Promise<void> {
    const { ports, name } = this.cluster;
    const { watchdogs } = fleetStore(ports.table);
    const watchdog = await watchdogs.get(name);
    if (!watchdog) return;
    // The last repeat may be the one that ends an outage.
    if (watchdog.silentSince !== undefined) await this.check();
    await watchdogs.delete(name);
  }
}
