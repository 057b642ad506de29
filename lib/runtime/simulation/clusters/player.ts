import { SWEEP_PERIOD } from "../../../core/ports.ts";
import type { WorkItem } from "../../../core/table/table.ts";
import { partitionOf } from "../../../core/work/partition.ts";
import { reconcile } from "../../../core/work/reconcile.ts";
import { type ChangeFilter, isNews, ONLY_FAILURES } from "../../../diagnosis/engine/change-filter.ts";
import { enqueueIfNews } from "../../../diagnosis/ingest/wake-for-news.ts";
import type { FleetIncidents } from "../../../diagnosis/ports.ts";
import { clusterWorkItem } from "../../../diagnosis/rows.ts";
import type { Signal } from "../../../diagnosis/signal.ts";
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
  private workItem: WorkItem<ChangeFilter> = { held: false, note: ONLY_FAILURES };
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
    const { moment } = this;
    if (moment?.at === time) {
      this.moment = this.moments.next().value;
      const isPlain = moment.heartbeats.length === 0 && moment.observations.every(({ type }) => type === "event");
      if (!isPlain) await cluster.keepContext(moment.observations);
      const signals = cluster.apply(moment.observations);
      const { note } = this.workItem;
      if (signals.some((signal) => !note || isNews(signal, note))) await this.enqueue(signals);
      if (!isPlain) await this.hearFeed(moment);
    }
    if (this.stops[0] === time) await this.stop(incidents);

    this.sweepAt = this.nextSweep();
    const next = Math.min(this.sweepAt, this.moment?.at ?? NEVER, this.stops[0] ?? NEVER, ...wakeUps);
    this.nextAt = next <= this.setting.until ? next : undefined;
    return cluster.takeEffects();
  }

  /** Most seconds leave it as it is, so it is read only after a step that may not. */
  private async readWorkItem(): Promise<void> {
    this.workItem = (await clusterWorkItem(this.cluster.ownTable, this.cluster.name)) ?? this.workItem;
  }

  private async enqueue(signals: readonly Signal[]): Promise<void> {
    await enqueueIfNews(this.cluster.ports, this.cluster.name, signals);
    await this.readWorkItem();
  }

  /** The next that would find anything. Each looks ahead to the one after it. */
  private nextSweep(): number {
    const { dueAt = NEVER } = this.workItem;
    const { from } = this.setting.span;
    const lastBy = (time: number): number => time - ((time - from) % SWEEP_PERIOD);
    const next = lastBy(this.cluster.time) + SWEEP_PERIOD;
    if (this.expectsFeed) return next;
    return dueAt === NEVER ? NEVER : Math.max(next, lastBy(dueAt));
  }

  private async sweep(): Promise<void> {
    const { time } = this.cluster;
    const { dueAt = NEVER } = this.workItem;
    if (dueAt < time + SWEEP_PERIOD) this.wakeUps.add(Math.max(time, wholeSecond(dueAt)));
    if (!this.expectsFeed) return;
    await this.feed.check();
    await this.readWorkItem();
  }

  private async assess(incidents: OpenIncidents): Promise<void> {
    await reconcile(this.cluster.ports, this.partition, () => this.cluster.assess(incidents));
    await this.readWorkItem();
  }

  private async hearFeed({ heartbeats, endsFeed }: RecordedMoment): Promise<void> {
    const { feed } = this;
    for (const heartbeat of heartbeats) await feed.hear(heartbeat);
    if (endsFeed) await feed.endHeartbeats();
    this.expectsFeed = await feed.isExpected();
    await this.readWorkItem();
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
      await this.readWorkItem();
    }
    if (time < until) return;
    // The last word counts the repeats that were left for later.
    if (this.workItem.note?.steady.length) await cluster.ownTable.enqueue(this.partition, cluster.ports.token(), time);
    await this.assess(incidents);
  }
}
