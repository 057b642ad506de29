import { SWEEP_PERIOD } from "../../../core/ports.ts";
import { partitionOf } from "../../../core/work/partition.ts";
import { reconcile } from "../../../core/work/reconcile.ts";
import { enqueueIfNews } from "../../../diagnosis/ingest/wake-for-news.ts";
import type { FleetIncidents } from "../../../diagnosis/ports.ts";
import { clusterWorkItem } from "../../../diagnosis/rows.ts";
import type { EventReader } from "../recording/packed-events.ts";
import { momentsOf, type RecordedMoment, type RecordingSpan, type Track } from "../recording/track.ts";
import { wholeSecond } from "../simulation.ts";
import type { ClusterEffect } from "./effects.ts";
import { MemoryCluster, type MemorySetting } from "./memory-cluster.ts";
import { RecordedFeed } from "./recorded-feed.ts";

export interface PlaySetting extends MemorySetting {
  events: EventReader;
  span: RecordingSpan;
  /** When the replay ends. */
  until: number;
}

type OpenIncidents = Pick<FleetIncidents, "openAmong">;

const NEVER = Number.POSITIVE_INFINITY;

/** Plays one cluster's track on a clock of its own, and wakes it when the queue and the sweep would. */
export class ClusterPlayer {
  /** The next second in which anything happens, if any is left. */
  nextAt: number | undefined;
  private readonly cluster: MemoryCluster;
  private readonly feed: RecordedFeed;
  private readonly partition: string;
  private readonly moments: Iterator<RecordedMoment, undefined>;
  private moment: RecordedMoment | undefined;
  private readonly wakeUps = new Set<number>();
  private sweepAt = NEVER;
  private expectsFeed = false;
  /** When its feeds end, and lastly the replay. */
  private readonly stops: number[];

  constructor(
    track: Track,
    private readonly setting: PlaySetting,
  ) {
    this.cluster = new MemoryCluster(track.cluster, setting, (wakeUps) => {
      for (const { delaySeconds } of wakeUps) this.wakeUps.add(this.cluster.time + delaySeconds * 1000);
    });
    this.feed = new RecordedFeed(this.cluster);
    this.partition = partitionOf("cluster", track.cluster);
    this.moments = momentsOf(track, setting.events);
    this.moment = this.moments.next().value;
    this.nextAt = this.moment?.at;
    const { breaks, end } = setting.span;
    this.stops = [...new Set([...breaks, end, setting.until])].filter((at) => at >= (this.nextAt ?? NEVER));
  }

  /** Does all that happens at `nextAt`. */
  async step(incidents: OpenIncidents): Promise<ClusterEffect[]> {
    const { cluster, wakeUps } = this;
    const time = this.nextAt ?? NEVER;
    cluster.time = time;
    if (time === this.sweepAt) await this.sweep();
    if (wakeUps.delete(time)) await this.assess(incidents);
    if (this.moment?.at === time) {
      await this.play(this.moment);
      this.moment = this.moments.next().value;
    }
    if (this.stops[0] === time) await this.stop(incidents);

    this.sweepAt = this.nextSweep(await this.dueAt());
    const next = Math.min(this.sweepAt, this.moment?.at ?? NEVER, this.stops[0] ?? NEVER, ...wakeUps);
    this.nextAt = next <= this.setting.until ? next : undefined;
    return cluster.takeEffects();
  }

  private async dueAt(): Promise<number> {
    return (await this.cluster.ownTable.workItem(this.partition))?.dueAt ?? NEVER;
  }

  /** The next that would find anything. Each looks ahead to the one after it. */
  private nextSweep(dueAt: number): number {
    const { from } = this.setting.span;
    const lastBy = (time: number): number => time - ((time - from) % SWEEP_PERIOD);
    const next = lastBy(this.cluster.time) + SWEEP_PERIOD;
    if (this.expectsFeed) return next;
    return dueAt === NEVER ? NEVER : Math.max(next, lastBy(dueAt));
  }

  private async sweep(): Promise<void> {
    const { time } = this.cluster;
    const dueAt = await this.dueAt();
    if (dueAt < time + SWEEP_PERIOD) this.wakeUps.add(Math.max(time, wholeSecond(dueAt)));
    if (this.expectsFeed) await this.feed.check();
  }

  private assess(incidents: OpenIncidents): Promise<void> {
    return reconcile(this.cluster.ports, this.partition, () => this.cluster.assess(incidents));
  }

  private async play({ observations, heartbeats, endsFeed }: RecordedMoment): Promise<void> {
    const { cluster, feed } = this;
    const signals = await cluster.observe(observations);
    if (signals.length > 0) await enqueueIfNews(cluster.ports, cluster.name, signals);
    for (const heartbeat of heartbeats) await feed.hear(heartbeat);
    if (endsFeed) await feed.endHeartbeats();
    if (heartbeats.length > 0 || observations.some(({ type }) => type === "alert"))
      this.expectsFeed = await feed.isExpected();
  }

  /** Neither a recording's end nor a long break in it is an outage. */
  private async stop(incidents: OpenIncidents): Promise<void> {
    const { cluster, feed } = this;
    const time = this.stops.shift() ?? NEVER;
    const { span, until } = this.setting;
    if (this.expectsFeed) {
      if (time < span.end) await feed.endHeartbeats();
      await feed.endWatchdog();
      this.expectsFeed = await feed.isExpected();
    }
    if (time < until) return;
    // The last word counts the repeats that were left for later.
    const workItem = await clusterWorkItem(cluster.ownTable, cluster.name);
    if (workItem?.note?.steady.length) await cluster.ownTable.enqueue(this.partition, cluster.ports.token(), time);
    await this.assess(incidents);
  }
}
