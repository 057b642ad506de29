import type { Heartbeat } from "../../lib/intake/heartbeat.ts";
import type { Observation } from "../../lib/intake/observation.ts";
import type { Config } from "../../lib/runtime/config/schema.ts";
import { replay as play, type Replay, type ReplayOptions } from "../../lib/runtime/simulation/offline.ts";
import { createRecorder } from "../../lib/runtime/simulation/recording/recorder.ts";

/** Replays observations that are already in memory. */
export function replay(
  observations: readonly Observation[],
  config: Config,
  { heartbeats = [], ...options }: ReplayOptions & { heartbeats?: readonly Heartbeat[] },
): Promise<Replay> {
  const { hold, finish } = createRecorder();
  const entries = observations.map((observation) => (observation.type === "event" ? hold(observation) : observation));
  return play(finish(entries, heartbeats), config, options);
}
