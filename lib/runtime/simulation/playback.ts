// Where clusters meet: what each has done is handed to the fleet's incidents in the order of time.

import TinyQueue from "tinyqueue";
import { register } from "../../diagnosis/fleet/register.ts";
import { fleetIncidents } from "../../incidents/members.ts";
import { type PlayedStep, playSetting } from "./clusters/ahead.ts";
import { type ClusterEffect, takeEffects } from "./clusters/effects.ts";
import { ClusterPlayer } from "./clusters/player.ts";
import { playTracks, type ReplayThread } from "./clusters/threads.ts";
import type { Recording } from "./recording/recorder.ts";
import type { Track } from "./recording/track.ts";
import { type Simulation, wholeSecond } from "./simulation.ts";

export interface PlayOptions {
  tail: number;
  threads?: readonly ReplayThread[];
  /** Hears that so much more of the work is done, out of 1. */
  onProgress?(share: number): void;
}

/** One cluster's way through the replay. */
interface Lane {
  index: number;
  /** Its next turn. */
  at: number;
  track: Track;
  /** What is left of them, the next last. */
  heardAt: number[];
  steps: PlayedStep[];
  /** Once an assumption has failed, the cluster keeps in step with the fleet. */
  player?: ClusterPlayer;
}

const NEVER = Number.POSITIVE_INFINITY;
const nextIn = ({ heardAt, steps, player }: Lane): number =>
  Math.min(heardAt.at(-1) ?? NEVER, player?.nextAt ?? steps.at(-1)?.at ?? NEVER);

export async function play(
  fleet: Simulation,
  { tracks, events, span }: Recording,
  { tail, threads = [], onProgress }: PlayOptions,
): Promise<void> {
  const { ports } = fleet;
  const incidents = fleetIncidents(ports);
  const until = wholeSecond(span.end + tail);
  const order = { recording: { events, span }, config: ports.config, until };
  const setting = playSetting(order);
  const played = await playTracks(order, tracks, setting, threads, () => onProgress?.(0.5 / tracks.length));

  async function holds({ assumed = [] }: PlayedStep): Promise<boolean> {
    for (const { cause, fingerprints } of assumed) {
      // One by one, since a question about several reads all that are open.
      for (const one of fingerprints) if ((await incidents.openAmong(cause, [one])).length > 0) return false;
    }
    return true;
  }

  async function effectsOf(lane: Lane, at: number): Promise<ClusterEffect[]> {
    const step = lane.steps.at(-1)?.at === at ? lane.steps.pop() : undefined;
    if (step) {
      if (!step.assumed || (await holds(step)))
        return typeof step.effects === "string" ? JSON.parse(step.effects) : step.effects;
      lane.steps = [];
      lane.player = new ClusterPlayer(lane.track, setting);
      while ((lane.player.nextAt ?? NEVER) < at) await lane.player.step({ openAmong: async () => [] });
    }
    return lane.player?.nextAt === at ? lane.player.step(incidents) : [];
  }

  const lanes = tracks.map((track, index): Lane => {
    const lane = { index, at: 0, track, heardAt: track.heardAt.toReversed(), steps: played[index]?.reverse() ?? [] };
    return { ...lane, at: nextIn(lane) };
  });
  const queue = new TinyQueue(lanes, (a, b) => a.at - b.at || a.index - b.index);
  for (let lane = queue.pop(); lane; lane = queue.pop()) {
    const { at, track, heardAt } = lane;
    if (at > ports.now()) {
      onProgress?.((0.5 * (at - ports.now())) / (until - span.from));
      await fleet.reach(at);
    }
    if (heardAt.at(-1) === at) await register(ports, track.cluster, heardAt.pop() ?? at);
    await takeEffects(ports, track.cluster, await effectsOf(lane, at));
    lane.at = nextIn(lane);
    if (lane.at < NEVER) queue.push(lane);
  }
  await fleet.runUntil(until);
  await fleet.catchUp();
}
