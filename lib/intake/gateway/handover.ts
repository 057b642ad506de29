// Storing a small request at once saves a trip through the queue, and an invocation. The queue takes all the rest.
import type { Count } from "../../core/metrics.ts";
import type { BasePorts } from "../../core/ports.ts";
import { seconds } from "../../core/time.ts";
import type { QueueMessage } from "../queue-message.ts";
import type { Reading } from "../reading.ts";
import type { SignedMessage } from "../trust/signature.ts";
import { createAllowances } from "./allowance.ts";
import { hasBacklog, startBacklog } from "./backlog.ts";

export interface HandoverPorts extends Pick<BasePorts, "table" | "now" | "log"> {
  /** Throws unless every message is on the events queue. */
  enqueue(messages: SignedMessage[]): Promise<void>;
  /** Does what ingest would with a message whose sender is known. False if any part of it has to be set aside. */
  store(message: QueueMessage & SignedMessage, count?: Count): Promise<boolean>;
  /** Throws if a step takes longer than a sender should be kept waiting. */
  inTime<T>(step: Promise<T>): Promise<T>;
}

/** Messages in rounds, to be sent one after the other. Throws unless all are stored or queued. */
export type Handover = (cluster: string, rounds: SignedMessage[][], reading: Reading, count?: Count) => Promise<void>;

/** In records. Only ingest's concurrency is capped, so a burst has to reach the table through the queue. */
export const STORED_AT_ONCE = { perRequest: 100, perSecond: 5, burst: 200 } as const;
/** Requests that wait for a struggling table would use up the account's concurrency. */
export const QUEUE_AFTER_FAILURE = seconds(30);

const isSmall = ({ observations, rejected, results = [], heartbeats = [] }: Reading): boolean =>
  observations.length <= STORED_AT_ONCE.perRequest &&
  rejected.length + results.length === 0 &&
  !heartbeats.some(({ census }) => census);

export function createHandover(ports: HandoverPorts): Handover {
  const { table, now, log, inTime } = ports;
  const allowances = createAllowances(now, STORED_AT_ONCE);
  let failedAt = Number.NEGATIVE_INFINITY;

  async function store(message: SignedMessage, { heartbeats = [] }: Reading, count?: Count): Promise<boolean> {
    if (heartbeats.length > 0 && (await hasBacklog(table, message.cluster))) return false;
    return ports.store({ ...message, id: "", sentAt: now() }, count);
  }

  async function isStored(cluster: string, message: SignedMessage, reading: Reading, count?: Count): Promise<boolean> {
    if (now() < failedAt + QUEUE_AFTER_FAILURE || allowances.secondsToWait(cluster) > 0) return false;
    allowances.spend(cluster, 1 + reading.observations.length);
    try {
      return await inTime(store(message, reading, count));
    } catch (error) {
      // What was stored is stored again, which changes nothing.
      log.warn("could not store a request, so it goes by the queue", { cluster, error });
      failedAt = now();
      return false;
    }
  }

  return async (cluster, rounds, reading, count) => {
    const [first, ...others] = rounds.flat();
    if (!first || (others.length === 0 && isSmall(reading) && (await isStored(cluster, first, reading, count)))) return;
    await inTime(startBacklog(ports, cluster)).catch((error: unknown) =>
      log.warn("could not note that a request goes by the queue", { cluster, error }),
    );
    for (const round of rounds) await ports.enqueue(round);
  };
}
