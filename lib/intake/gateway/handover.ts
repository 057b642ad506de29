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
  isIngestBehind(): Promise<boolean>;
  /** Throws if a step takes longer than a sender should be kept waiting. */
  inTime<T>(step: Promise<T>): Promise<T>;
}

export interface ReadRequest {
  cluster: string;
  /** To be sent one after the other. */
  rounds: SignedMessage[][];
  reading: Reading;
  /** The sender's last answer said that nothing of its own waits on the queue, which saves looking. */
  caughtUp: boolean;
}

/** Throws unless all is stored or queued. Answers whether the sender is now known to have caught up. */
export type HandOver = (request: ReadRequest, count?: Count) => Promise<boolean>;

/** In records. Only ingest's concurrency is capped, so a burst has to reach the table through the queue. */
export const STORED_AT_ONCE = { perRequest: 100, perSecond: 5, burst: 200 } as const;
/** Requests that wait for a struggling table would use up the account's concurrency. */
export const QUEUE_AFTER_FAILURE = seconds(30);

const isSmall = ({ observations, rejected, results = [], heartbeats = [] }: Reading): boolean =>
  observations.length <= STORED_AT_ONCE.perRequest &&
  rejected.length + results.length === 0 &&
  !heartbeats.some(({ census }) => census);

export function createHandover(ports: HandoverPorts): HandOver {
  const { table, now, log, inTime } = ports;
  const allowances = createAllowances(now, STORED_AT_ONCE);
  let failedAt = Number.NEGATIVE_INFINITY;

  async function store(message: SignedMessage, mayBeBehind: boolean, count?: Count): Promise<boolean> {
    // What was queued while the table was down has no backlog on record, but ingest is then behind too.
    if (mayBeBehind && ((await hasBacklog(table, message.cluster)) || (await ports.isIngestBehind()))) return false;
    return ports.store({ ...message, id: "", sentAt: now() }, count);
  }

  function failed(cluster: string, error: unknown): false {
    // What was stored is stored again, which changes nothing.
    log.warn("could not store a request, so it goes by the queue", { cluster, error });
    failedAt = now();
    return false;
  }

  const mayStore = (cluster: string): boolean =>
    now() >= failedAt + QUEUE_AFTER_FAILURE && allowances.secondsToWait(cluster) === 0;

  return async ({ cluster, rounds, reading, caughtUp }, count) => {
    const [first, ...others] = rounds.flat();
    if (!first) return caughtUp;
    if (others.length === 0 && isSmall(reading) && mayStore(cluster)) {
      allowances.spend(cluster, 1 + reading.observations.length);
      const beats = Boolean(reading.heartbeats?.length);
      const isStored = await inTime(store(first, beats && !caughtUp, count)).catch((error) => failed(cluster, error));
      if (isStored) return beats || caughtUp;
    }
    await inTime(startBacklog(ports, cluster)).catch((error: unknown) =>
      log.warn("could not note that a request goes by the queue", { cluster, error }),
    );
    for (const round of rounds) await ports.enqueue(round);
    return false;
  };
}
