// Sends one fault in every cluster through a stack whose functions are being killed, and reads what became of it.
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { newestOf } from "../../../lib/diagnosis/progress/batch.ts";
import { progressLog } from "../../../lib/diagnosis/progress/rows.ts";
import { clusterStore } from "../../../lib/diagnosis/rows.ts";
import { rejectedStore } from "../../../lib/intake/rejected-rows.ts";
import { messageToText } from "../../../lib/notify/sinks/slack/to-text.ts";
import { sendAll } from "../../../lib/runtime/aws/send-batches.ts";
import { deadLettersOf } from "../../../lib/runtime/local/sqs.ts";
import type { Stack } from "../../../lib/runtime/local/stack.ts";
import { PER_CLUSTER, ROUNDS, roundOf } from "./fleet-events.ts";
import { type Harm, type Killer, startKiller } from "./kills.ts";

export interface Outcome {
  /** Signals in the table. */
  routine: number;
  failures: number;
  incidents: { clusters: number; objects: number; occurrences: number }[];
  posts: number;
  /** The N of the message's "N of M clusters", as last edited. */
  clustersShown?: number;
  /** With either of these, a second post might still come. */
  queued: number;
  leasesHeld: number;
  deadLetters: number;
  setAside: number;
}

export interface LoadOptions {
  clusters: number;
  /** Rounds in which both functions are killed. */
  killIn: number[];
  /** How long to wait, after the last Event is sent, for the expected outcome. */
  patience: number;
  onRound?(round: number): void;
}

/** Sending waits at this depth, so that the kills are spread over the run. It is more than kills leave in flight. */
const BACKLOG = 3000;

export const expectedOf = (clusters: number): Outcome => ({
  routine: clusters * PER_CLUSTER.routine,
  failures: clusters * PER_CLUSTER.failures,
  incidents: [{ clusters, objects: clusters * PER_CLUSTER.failures, occurrences: clusters * PER_CLUSTER.occurrences }],
  posts: 1,
  clustersShown: clusters,
  queued: 0,
  leasesHeld: 0,
  deadLetters: 0,
  setAside: 0,
});

async function depthOf({ sqs }: Stack, nameOf = (queue: string): string => queue): Promise<number> {
  return (await sqs.depth(nameOf("events"))) + (await sqs.depth(nameOf("work")));
}

async function outcomeOf(stack: Stack, killer: Killer, names: string[]): Promise<Outcome> {
  const queued = await depthOf(stack);
  const leasesHeld = killer.leasesHeld();
  let [routine, failures] = [0, 0];
  for (const name of names) {
    const rows = await progressLog(stack.table, name).batches.all();
    routine += newestOf(rows.flatMap((row) => ("signals" in row ? row.signals : row))).length;
    failures += await clusterStore(stack.table, name).failures.count();
  }
  const posts = stack.messages().filter(({ kind }) => kind === "post");
  const shown = stack.messages().findLast(({ ts }) => ts === posts[0]?.ts);
  const clustersShown = shown && /([\d,]+) of [\d,]+ clusters/.exec(messageToText(shown))?.[1].replaceAll(",", "");
  return {
    routine,
    failures,
    incidents: (await stack.incidents()).map(({ activeClusters, objects, occurrences }) => ({
      clusters: activeClusters.length,
      objects,
      occurrences,
    })),
    posts: posts.length,
    clustersShown: clustersShown && Number(clustersShown),
    queued,
    leasesHeld,
    deadLetters: await depthOf(stack, deadLettersOf),
    setAside: await rejectedStore(stack.table).records.count(),
  };
}

export async function runLoad(stack: Stack, options: LoadOptions): Promise<{ outcome: Outcome; harm: Harm }> {
  const { clusters, killIn, patience, onRound } = options;
  const names = Array.from({ length: clusters }, (_, index) => `edge-${index}`);
  const killer = startKiller(stack);
  try {
    for (let round = 0; round < ROUNDS; round++) {
      onRound?.(round);
      if (killIn.includes(round)) killer.strikeWhenAtWork();
      for (const name of names) {
        while ((await stack.sqs.depth("events")) > BACKLOG) await sleep(200);
        const messages = roundOf(name, round, Date.now()).map((event) => ({ body: JSON.stringify(event) }));
        await sendAll(stack.sqs.client, stack.queueUrl, messages);
      }
    }

    const giveUpAt = Date.now() + patience;
    for (;;) {
      while (Date.now() < giveUpAt && (await depthOf(stack)) > 0) await sleep(500);
      const outcome = await outcomeOf(stack, killer, names);
      if (Date.now() >= giveUpAt || isDeepStrictEqual(outcome, expectedOf(clusters))) {
        return { outcome, harm: killer.harm };
      }
      await sleep(Math.max(1000, clusters * 20));
    }
  } finally {
    killer.stop();
  }
}
