// What each further thread of a replay runs.
import { parentPort } from "node:worker_threads";
import { playAhead, playSetting } from "./ahead.ts";
import { claimedTracks, type ThreadAnswer, type ThreadOrder } from "./threads.ts";

parentPort?.once("message", async (order: ThreadOrder) => {
  const setting = playSetting(order);
  for (const [index, track] of claimedTracks(order)) {
    const steps = await playAhead(track, setting);
    for (const step of steps) step.effects = JSON.stringify(step.effects);
    parentPort?.postMessage({ index, steps } satisfies ThreadAnswer);
  }
  parentPort?.postMessage("done");
});
