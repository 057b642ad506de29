import { concurrently } from "../../core/concurrently.ts";
import type { BasePorts, SweepPorts } from "../../core/ports.ts";
import { seconds } from "../../core/time.ts";
import { CURRENT, KEPT, partitionOf } from "../../core/work/partition.ts";
import { notify } from "../../core/work/reconcile.ts";
import type { Heartbeat } from "../../intake/heartbeat.ts";
import { rankOf, trustRank } from "../engine/signals.ts";
import { BATCH_WAIT } from "../engine/windows.ts";
import { clusterStore, fleetStore, progressId } from "../rows.ts";
import {
  afterTick,
  type Feed,
  hasReturned,
  type IngestWatermark,
  keepsPace,
  OUTAGE_KEY,
  outageOf,
  outageSignal,
  returnSignal,
  type SilentCluster,
} from "./feed-outage.ts";
import { storeCensus } from "./store-census.ts";
import { checkWatchdog } from "./watchdogs.ts";

/** The queue message with which the sweep measures how far behind ingest is. */
export const TICK = '{"fleetTriageTick":1}';
const BETWEEN_TICKS = seconds(5);
/** A whole fleet's silence takes longer to store than a sweep has. The next one goes on where this one stops. */
const LONGEST_CHECK = seconds(15);
const WAKE_DELAY = BATCH_WAIT.cause / 1000 + 1;

export async function storeTick({ table, now, token }: BasePorts, sentAt: number): Promise<void> {
  await fleetStore(table).ingest.update(CURRENT, token(), (watermark) => afterTick(watermark, sentAt, now()));
}

/** It wakes nobody: what waits for the watermark is due at the time when the watermark should have got there. */
export async function storeHeartbeat(
  ports: BasePorts,
  { census, ...heartbeat }: Heartbeat,
  sentAt: number,
  signed: boolean,
): Promise<void> {
  const { table, now } = ports;
  const { cluster, at } = heartbeat;
  const { feeds } = fleetStore(table);
  // A redrive gives an old message a new `sentAt`.
  if (census) await storeCensus(ports, census, { cluster, at: Math.min(at, sentAt), signed });
  const feed = { heartbeat, heardAt: now(), signed };
  const rank = trustRank(signed) + rankOf(at);
  if (await feeds.putIfNewer(cluster, feed, rank)) return;

  const stored = await feeds.get(cluster);
  // One that was queued before the stored one was heard is only late.
  if (!stored || stored.signed !== signed || sentAt <= stored.heardAt) return;
  const setBack = keepsPace(stored.backdated, { at, sentAt });
  const storedRank = trustRank(signed) + rankOf(stored.heartbeat.at);
  await feeds.update(cluster, setBack ? rank : storedRank, (latest) => {
    if (latest?.heartbeat.at !== stored.heartbeat.at || latest.signed !== signed) return undefined;
    return setBack ? feed : { ...latest, backdated: { at, sentAt } };
  });
}

async function check(
  ports: BasePorts,
  feed: Feed,
  silent: SilentCluster | undefined,
  ingest: IngestWatermark | undefined,
): Promise<void> {
  const { cluster } = feed.heartbeat;
  const { failures, progress } = clusterStore(ports.table, cluster);
  const silents = fleetStore(ports.table).silent;
  const outage = outageOf(feed, ingest);
  const now = ports.now();
  if (outage && (!silent || silent.unraised)) {
    // The row comes first: a failure without one would never be cleared.
    const entry = { cluster, silence: outage, heardAt: feed.heardAt };
    await silents.put(cluster, { ...entry, unraised: true });
    const signal = outageSignal(feed, outage, now);
    // The watermark may trail the heartbeat that ended the last outage.
    await progress.delete(progressId(returnSignal(feed, now)));
    await failures.putIfNewer(signal.key, signal, signal.rank);
    await notify(ports, partitionOf("cluster", cluster), WAKE_DELAY);
    await silents.put(cluster, entry);
  } else if (silent && hasReturned(silent, feed, ingest)) {
    const failure = await failures.get(OUTAGE_KEY);
    // After an outage a clock may come back earlier, and only a later return clears a failure.
    if (failure && failure.lastSeen >= feed.heartbeat.at) {
      const redated = outageSignal(feed, silent.silence, now);
      await failures.putIfNewer(OUTAGE_KEY, redated, redated.rank);
    }
    const signal = returnSignal(feed, now);
    await progress.putIfNewer(progressId(signal), signal, signal.rank, now + KEPT);
    await notify(ports, partitionOf("cluster", cluster), WAKE_DELAY);
    await silents.delete(cluster);
  }
}

/** Raises a failure for each cluster whose heartbeats have stopped, and clears it for each that is back. */
export async function checkFeeds(ports: SweepPorts): Promise<void> {
  const fleet = fleetStore(ports.table);
  const [feeds, watchdogs] = await Promise.all([fleet.feeds.all(), fleet.watchdogs.all()]);
  if (feeds.length + watchdogs.length === 0) return;
  const [silents, ingest] = await Promise.all([fleet.silent.all(), fleet.ingest.get(CURRENT)]);
  if (ports.now() - (ingest?.through ?? 0) >= BETWEEN_TICKS) await ports.sendEvent(TICK);
  const silent = new Map(silents.map((entry) => [entry.cluster, entry]));
  const stopAt = ports.now() + LONGEST_CHECK;
  const hasChanged = (feed: Feed): boolean => {
    const known = silent.get(feed.heartbeat.cluster);
    return known ? known.unraised || hasReturned(known, feed, ingest) : outageOf(feed, ingest) !== undefined;
  };
  await concurrently(feeds.filter(hasChanged), async (feed) => {
    if (ports.now() < stopAt) await check(ports, feed, silent.get(feed.heartbeat.cluster), ingest);
  });
  const agents = new Map(
    feeds.map((feed) => [feed.heartbeat.cluster, outageOf(feed, ingest) ? "silent" : "reporting"] as const),
  );
  await concurrently(watchdogs, async (watchdog) => {
    if (ports.now() < stopAt) await checkWatchdog(ports, watchdog, ingest, agents.get(watchdog.cluster) ?? "none");
  });
}
