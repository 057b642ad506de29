import { createFactSheet } from "../../agent/facts.ts";
import { WATCHED_KINDS } from "../../agent/kinds.ts";
import { type KindFeed, newFeed } from "../../agent/kube/feed.ts";
import { pacingFor } from "../../agent/pacing.ts";
import { createRelay } from "../../agent/relay.ts";
import type { Transport } from "../../agent/send/transport.ts";
import { minutes, seconds } from "../../core/time.ts";
import { ASSUMED, type WayIn } from "./assumptions.ts";
import type { ObjectChange } from "./objects.ts";
import { isEvent } from "./traffic.ts";

/** How often a sender is given its cluster's changes. */
export const STEP = seconds(ASSUMED.exporterFlushSeconds);

interface SimulatedCluster {
  cluster: string;
  now(): number;
  queue(body: string): Promise<void>;
  post: Transport["send"];
}

type SimulatedSender = (changes: ObjectChange[]) => Promise<void>;

/** The real agent, but for its watches. */
function agent({ cluster, now, post }: SimulatedCluster): SimulatedSender {
  const start = now();
  const pacing = pacingFor(minutes(1));
  const feeds = WATCHED_KINDS.map((kind): KindFeed => ({ ...newFeed(kind), status: "watching", currentAt: start }));
  const relay = createRelay({
    cluster,
    feeds,
    pacing,
    now,
    sheet: createFactSheet(),
    elapsed: () => now() - start,
    // It logs only what has gone wrong, and that would make the count too low.
    log(message) {
      throw new Error(`the simulated agent ${message}`);
    },
    transport: { send: post, close: () => undefined },
  });
  for (const { kind } of WATCHED_KINDS) relay.listing(kind)();
  return async (changes) => {
    for (const { object, deleted = false } of changes) relay.take(object, deleted);
    if ((now() - start) % seconds(pacing.watchSeconds) === 0) for (const feed of feeds) feed.currentAt = now();
    await relay.collect();
    await relay.deliver();
  };
}

/** Fluent Bit with the manual's config: every write of every Event, and no objects. */
const exporter =
  ({ post }: SimulatedCluster): SimulatedSender =>
  async (changes) => {
    const events = changes.filter(isEvent).map(({ object }) => object);
    if (events.length > 0) await post(JSON.stringify(events));
  };

/** One message for each Event, straight to the queue. */
const sqs =
  ({ queue }: SimulatedCluster): SimulatedSender =>
  async (changes) => {
    for (const { object } of changes.filter(isEvent)) await queue(JSON.stringify(object));
  };

export const SENDERS: Record<WayIn, (ports: SimulatedCluster) => SimulatedSender> = { agent, exporter, sqs };
