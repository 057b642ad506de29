import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import type { Track } from "../recording/track.ts";
import { type PlayedStep, type PlayOrder, playAhead } from "./ahead.ts";
import type { PlaySetting } from "./player.ts";

/** Threads take tracks from one list, so none waits while another has several left. */
export interface ThreadOrder extends PlayOrder {
  tracks: Track[];
  /** Its one number is the index of the next track. */
  next: Int32Array;
}

export type ThreadAnswer = { index: number; steps: PlayedStep[] };

export function* claimedTracks({ tracks, next }: ThreadOrder): Generator<[index: number, track: Track]> {
  for (let index = Atomics.add(next, 0, 1); index < tracks.length; index = Atomics.add(next, 0, 1)) {
    yield [index, tracks[index] as Track];
  }
}

/** Less is played sooner than another thread loads and warms up. */
const INPUT_PER_THREAD = 20_000;

export interface ThreadPool {
  /** Those beside this one. They do not keep the process alive. */
  threads: Worker[];
  /** Starts what so large an input is worth. Call it as the input grows, so that they load meanwhile. */
  expect(size: number): void;
}

export function threadPool(asked?: number): ThreadPool {
  const threads: Worker[] = [];
  const cores = availableParallelism();
  return {
    threads,
    expect(size) {
      while (threads.length + 1 < (asked ?? Math.min(cores, size / INPUT_PER_THREAD))) {
        const resourceLimits = { maxYoungGenerationSizeMb: 96 };
        const thread = new Worker(new URL("replay-thread.js", import.meta.url), { resourceLimits });
        thread.unref();
        threads.push(thread);
      }
    },
  };
}

/** Plays every track on this thread and the others, and answers with the steps of each. */
export async function playTracks(
  order: PlayOrder,
  tracks: Track[],
  setting: PlaySetting,
  threads: readonly Worker[],
  onPlayed: (track: Track) => void,
): Promise<PlayedStep[][]> {
  const shared = { ...order, tracks, next: new Int32Array(new SharedArrayBuffer(4)) };
  const played: PlayedStep[][] = [];
  const take = ({ index, steps }: ThreadAnswer): void => {
    played[index] = steps;
    onPlayed(tracks[index] as Track);
  };
  async function onThread(thread: Worker): Promise<void> {
    thread.ref();
    thread.postMessage(shared);
    const [answers] = (await once(thread, "message")) as [ThreadAnswer[]];
    thread.unref();
    answers.forEach(take);
  }
  async function here(): Promise<void> {
    for (const [index, track] of claimedTracks(shared)) take({ index, steps: await playAhead(track, setting) });
  }
  await Promise.all([...threads.map(onThread), here()]);
  return played;
}
