import { readFileSync } from "node:fs";
import { builtFrom, type ConfigPort } from "../../config/port.ts";
import type { Table } from "../../core/table/table.ts";
import { followConfig, PUSH_SEEN_WITHIN } from "../config/follow.ts";
import type { Config } from "../config/schema.ts";
import { requireEnv } from "./environment.ts";
import { awsLog } from "./ports.ts";

/** The config that was pushed, or else the one deployed with the function. Either was validated at that time. */
export function awsConfig(table: Table, every = PUSH_SEEN_WITHIN): ConfigPort<Config> {
  const config: Config = JSON.parse(readFileSync(requireEnv("CONFIG_PATH"), "utf8"));
  // infra/redeploy.cjs sets it.
  const lastPush = Number(process.env.LAST_PUSH ?? 0);
  const inForce = followConfig({ table, now: Date.now, log: awsLog }, { config, lastPush }, every);
  if (!process.env.HAS_STAND_INS) return inForce;
  // In `triage local`, these have the addresses of stand-ins, so that a trial rings nobody.
  return builtFrom(inForce, (pushed) => ({ ...pushed, pagers: config.pagers, tickets: config.tickets }));
}
