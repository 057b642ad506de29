// All that a cluster ever asks of the fleet is whether an incident is open that it could join, and it seldom is. So
// each is played to its end alone, on any thread, as if the answer were always no. `playback.ts` checks the answers.
import { createCatalogue } from "../../../diagnosis/causes/catalogue.ts";
import type { Config } from "../../config/schema.ts";
import { eventReader } from "../recording/packed-events.ts";
import type { Recording } from "../recording/recorder.ts";
import type { Track } from "../recording/track.ts";
import type { ClusterEffect } from "./effects.ts";
import { ClusterPlayer, type PlaySetting } from "./player.ts";

/** What every thread needs to play a cluster. */
export interface PlayOrder {
  recording: Pick<Recording, "events" | "span">;
  config: Config;
  until: number;
}

/** One second of one cluster. */
export interface PlayedStep {
  at: number;
  /** From another thread they are JSON, which is smaller to keep and faster to pass. */
  effects: ClusterEffect[] | string;
  /** The effects hold only if none of these incidents is open. */
  assumed: { cause: string; fingerprints: string[] }[] | undefined;
}

export function playSetting({ recording: { events, span }, config, until }: PlayOrder): PlaySetting {
  const hasRunbooks = config.runbooks.length > 0;
  return {
    config,
    catalogue: createCatalogue(config),
    sharesSignals: hasRunbooks ? "all" : "pulls",
    sharesFindings: hasRunbooks || config.digest !== undefined,
    events: eventReader(events),
    span,
    until,
  };
}

export async function playAhead(track: Track, setting: PlaySetting): Promise<PlayedStep[]> {
  const player = new ClusterPlayer(track, setting);
  const steps: PlayedStep[] = [];
  let assumed: PlayedStep["assumed"];
  async function openAmong(cause: string, fingerprints: string[]): Promise<string[]> {
    assumed = [...(assumed ?? []), { cause, fingerprints }];
    return [];
  }
  for (let at = player.nextAt; at !== undefined; at = player.nextAt) {
    assumed = undefined;
    const effects = await player.step({ openAmong });
    if (effects.length > 0 || assumed) steps.push({ at, effects, assumed });
  }
  return steps;
}
