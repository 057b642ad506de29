import { once } from "node:events";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { messageOf } from "../../../core/error-message.ts";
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
/** Each has a heap and a copy of the tracks, and the incidents take one thread's time however many there are. */
const MOST_THREADS = 8;

/** Plays tracks until none is left. While it has no order, it does not keep the process alive. */
export type ReplayThread = (order: ThreadOrder) => Promise<ThreadAnswer[]>;

function startThread(): ReplayThread {
  const resourceLimits = { maxYoungGenerationSizeMb: 96 };
  const worker = new Worker(new URL("replay-thread.js", import.meta.url), { resourceLimits });
  worker.unref();
  // It may fail while the input is still being read.
  const failure = once(worker, "error");
  return async (order) => {
    worker.ref();
    worker.postMessage(order);
    const answers = new Promise<[ThreadAnswer[]]>((resolve) => worker.once("message", (all) => resolve([all])));
    const [outcome] = await Promise.race([answers, failure]);
    worker.unref();
    if (Array.isArray(outcome)) return outcome;
    throw new Error(`A thread of the replay failed: ${messageOf(outcome)}. Try --threads 1.`, { cause: outcome });
  };
}

export interface ThreadPool {
  /** Those beside this one. */
  threads: ReplayThread[];
  /** Starts what so large an input is worth. Call it as the input grows, so that they load meanwhile. */
  expect(size: number): void;
}

export function threadPool(asked?: number): ThreadPool {
  const threads: ReplayThread[] = [];
  const most = Math.min(availableParallelism(), MOST_THREADS);
  return {
    threads,
    expect(size) {
      while (threads.length + 1 < (asked ?? Math.min(most, size / INPUT_PER_THREAD))) threads.push(startThread());
    },
  };
}

/** Plays every track on this thread and the others, and answers with the steps of each. */
export async function playTracks(
  order: PlayOrder,
  tracks: Track[],
  setting: PlaySetting,
  threads: readonly ReplayThread[],
  onPlayed: (track: Track) => void,
): Promise<PlayedStep[][]> {
  const shared = { ...order, tracks, next: new Int32Array(new SharedArrayBuffer(4)) };
  const played: PlayedStep[][] = [];
  const take = ({ index, steps }: ThreadAnswer): void => {
    played[index] = steps;
    onPlayed(tracks[index] as Track);
  };
  async function here(): Promise<void> {
    for (const [index, track] of claimedTracks(shared)) take({ index, steps: await playAhead(track, setting) });
  }
  const elsewhere = threads
    .slice(0, Math.max(0, tracks.length - 1))
    .map(async (play) => (await play(shared)).forEach(take));
  await Promise.all([...elsewhere, here()]);
  return played;
}
