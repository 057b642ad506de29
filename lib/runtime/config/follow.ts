import type { ConfigPort } from "../../config/port.ts";
import type { BasePorts } from "../../core/ports.ts";
import { seconds } from "../../core/time.ts";
import { configInForce, type DeployedConfig, listPushes } from "./pushes.ts";
import type { Config } from "./schema.ts";

/** How often the gateway and ingest look for a pushed config. */
export const PUSH_SEEN_WITHIN = seconds(20);

interface FollowedConfig {
  config: Config;
  /** Tells the newest push from any other. */
  newest?: string;
}

/**
 * The config in force, looked up at most once in `every` milliseconds. When the table does not answer, the last one
 * stays. With no last one the call fails and is retried, since the deployed config might undo a push.
 */
export function followConfig(
  { table, now, log }: Pick<BasePorts, "table" | "now" | "log">,
  deployed: DeployedConfig,
  every: number,
): ConfigPort<Config> {
  let last: (FollowedConfig & { at: number }) | undefined;

  async function look(): Promise<FollowedConfig> {
    const pushes = await listPushes(table);
    if (!pushes) {
      log.error("the list of pushed configs is damaged; `triage config push` starts it afresh");
      return last ?? { config: deployed.config };
    }
    const newest = pushes[0] && `${pushes[0].number}/${pushes[0].at}`;
    if (last && last.newest === newest) return last;
    const { config, damaged } = await configInForce(table, deployed, pushes);
    if (damaged.length > 0) log.error("a pushed config is damaged, so the one before it stays in force", { damaged });
    return { config, newest };
  }

  return async () => {
    const at = now();
    if (last && at - last.at < every) return last.config;
    try {
      last = { ...(await look()), at };
    } catch (error) {
      if (!last) throw error;
      log.warn("could not look for a pushed config, so the last one stays in force", { error });
    }
    return last.config;
  };
}
