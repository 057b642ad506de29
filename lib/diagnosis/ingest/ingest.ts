import { concurrently } from "../../core/concurrently.ts";
import { groupBy } from "../../core/lists.ts";
import { endBacklog } from "../../intake/gateway/backlog.ts";
import type { QueueMessage } from "../../intake/queue-message.ts";
import { setAside } from "../../intake/rejected.ts";
import { storeHeartbeat, storeTick, TICK } from "../fleet/feeds.ts";
import type { ClusterInput, IngestPorts } from "../ports.ts";
import { readMessage } from "./read-message.ts";
import { storeSignals } from "./store-signals.ts";

/** What one message says about one cluster. */
interface MessagePart extends ClusterInput {
  message: QueueMessage;
  cluster: string;
}

/** Stores the effect of each message, or sets it aside with a reason. Answers with the ids of those to deliver again. */
export async function ingest(ports: IngestPorts, messages: readonly QueueMessage[]): Promise<string[]> {
  const failed = new Set<string>();
  async function attempt(ids: string[], action: () => Promise<void>): Promise<void> {
    try {
      await action();
    } catch (error) {
      for (const id of ids) failed.add(id);
      ports.log.error("could not store input; it will be delivered again", { error, messages: new Set(ids).size });
    }
  }

  const parts: MessagePart[] = [];
  await concurrently(messages, (message) =>
    attempt([message.id], async () => {
      if (message.body === TICK) return storeTick(ports, message.sentAt);
      const { observations, heartbeats, results = [], signed, reason } = await readMessage(ports, message);
      if (observations.length > 0) ports.count?.("Observations", observations.length);
      const byCluster = groupBy(observations, ({ cluster }) => cluster);
      for (const cluster of new Set([...byCluster.keys(), ...heartbeats.map((heartbeat) => heartbeat.cluster)])) {
        const heartbeat = heartbeats.findLast((candidate) => candidate.cluster === cluster);
        const { sentAt } = message;
        parts.push({ message, sentAt, cluster, signed, observations: byCluster.get(cluster) ?? [], heartbeat });
      }
      for (const result of results) await ports.storeResult(ports, message.cluster ?? "", result);
      if (reason) await setAside(ports, message, reason, signed);
    }),
  );

  await concurrently([...groupBy(parts, ({ cluster }) => cluster)], ([cluster, own]) =>
    attempt(
      own.map(({ message }) => message.id),
      async () => {
        await storeSignals(ports, cluster, own);
        // A watermark promises that what came before it is stored.
        for (const { heartbeat, message, signed } of own) {
          if (!heartbeat) continue;
          await storeHeartbeat(ports, heartbeat, message.sentAt, signed);
          if (signed && !heartbeat.oneWay) await endBacklog(ports, cluster, message.sentAt);
        }
      },
    ),
  );
  return [...failed];
}
