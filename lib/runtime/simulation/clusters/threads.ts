import { once } from "node:events";
import { availableParallelism } from "node:os";
import { setImmediate } from "node:timers/promises";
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

/** Plays tracks until none is left, and ends, which frees its heap. Until its order, it keeps no process alive. */
export type ReplayThread = (order: ThreadOrder, take: (answer: ThreadAnswer) => void) => Promise<void>;

function startThread(): ReplayThread {
  const worker = new Worker(new URL("replay-thread.js", import.meta.url));
  worker.unref();
  // It may fail while the input is still being read.
  const end = once(worker, "exit").then(
    () => new Error("it ended early"),
    (error: unknown) => error,
  );
  return async (order, take) => {
    worker.ref();
    let isDone = false;
    worker.on("message", (answer: ThreadAnswer | "done") => {
      if (answer === "done") isDone = true;
      else take(answer);
    });
    worker.postMessage(order);
    const cause = await end;
    if (!isDone) throw new Error(`A thread of the replay failed: ${messageOf(cause)}. Try --threads 1.`, { cause });
  };
}

export interface ThreadPool {
  /** Starts what so large an input is worth. Call it as the input grows, so that they load meanwhile. */
  expect(size: number): void;
  /** The threads beside this one, for one replay of so large an input. */
  take(size: number): ReplayThread[];
}

export function threadPool(asked?: number): ThreadPool {
  const threads: ReplayThread[] = [];
  const most = Math.min(availableParallelism(), MOST_THREADS);
  function expect(size: number): void {
    while (threads.length + 1 < (asked ?? Math.min(most, size / INPUT_PER_THREAD))) threads.push(startThread());
  }
  function take(size: number): ReplayThread[] {
    expect(size);
    return threads.splice(0);
  }
  return { expect, take };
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
    for (const [index, track] of claimedTracks(shared)) {
      take({ index, steps: await playAhead(track, setting) });
      // The others' answers would pile up unread.
      if (threads.length > 0) await setImmediate();
    }
  }
  const elsewhere = threads.slice(0, Math.max(0, tracks.length - 1)).map((play) => play(shared, take));
  await Promise.all([...elsewhere, here()]);
  return played;
}
