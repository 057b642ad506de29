// What each further thread of a replay runs.
import { parentPort } from "node:worker_threads";
import { playAhead, playSetting } from "./ahead.ts";
import { claimedTracks, type ThreadAnswer, type ThreadOrder } from "./threads.ts";

parentPort?.on("message", async (order: ThreadOrder) => {
  const setting = playSetting(order);
  const answers: ThreadAnswer[] = [];
  for (const [index, track] of claimedTracks(order)) {
    const steps = await playAhead(track, setting);
    answers.push({ index, steps: steps.map((step) => ({ ...step, effects: JSON.stringify(step.effects) })) });
  }
  parentPort?.postMessage(answers);
});
