import type { QueueMessage } from "../../intake/queue-message.ts";
import { storeHeartbeat } from "../fleet/feeds.ts";
import type { IngestPorts } from "../ports.ts";
import { readMessage } from "./read-message.ts";
import { storeSignals } from "./store-signals.ts";

/**
 * Stores a message that the gateway has just signed, as `ingest` would. False, with nothing stored, if it holds more
 * than observations and a heartbeat that can all be accepted.
 */
export async function ingestAtOnce(ports: IngestPorts, message: QueueMessage & { cluster: string }): Promise<boolean> {
  const read = await readMessage({ ...ports, verify: async () => ({ signed: true }) }, message);
  const { observations, heartbeats, results = [], signed, reason } = read;
  if (reason || results.length > 0) return false;
  const { cluster, sentAt } = message;
  const heartbeat = heartbeats.at(-1);
  await storeSignals(ports, cluster, [{ observations, heartbeat, signed, sentAt }]);
  if (heartbeat) await storeHeartbeat(ports, heartbeat, sentAt, signed);
  if (observations.length > 0) ports.count?.("Observations", observations.length);
  return true;
}
