import { builtFrom, type ConfigPort } from "../config/port.ts";
import type { BasePorts } from "../core/ports.ts";
import { CURRENT } from "../core/work/partition.ts";
import { createCatalogue } from "../diagnosis/causes/catalogue.ts";
import { isBehind } from "../diagnosis/fleet/feed-outage.ts";
import { ingestAtOnce } from "../diagnosis/ingest/at-once.ts";
import { KINDS } from "../diagnosis/kinds/index.ts";
import { fleetStore } from "../diagnosis/rows.ts";
import type { GatewayPorts } from "../intake/gateway/gateway.ts";
import { handOut } from "../runbooks/follow/action-queue.ts";
import type { Config } from "./config/schema.ts";
import { ingestParts } from "./ingest.ts";

/** The part of the gateway's ports that is the same wherever it runs. Call it once for each process. */
export function gatewayParts(
  base: BasePorts,
  config: ConfigPort<Config>,
): Pick<GatewayPorts, "kinds" | "causes" | "handOut" | "store" | "isIngestBehind"> {
  const configured = builtFrom(config, (given) => ({ ...base, ...ingestParts(), catalogue: createCatalogue(given) }));
  return {
    kinds: KINDS,
    causes: async () => (await config()).causes,
    handOut: async (heartbeat) => ((await config()).runbooks.length > 0 ? handOut(base, heartbeat) : []),
    store: async (message, count) => ingestAtOnce({ ...(await configured()), count }, message),
    isIngestBehind: async () => isBehind(await fleetStore(base.table).ingest.get(CURRENT), base.now()),
  };
}
