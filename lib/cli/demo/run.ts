import { setTimeout as sleep } from "node:timers/promises";
import pWaitFor from "p-wait-for";
import { counted } from "../../core/text/words.ts";
import { seconds } from "../../core/time.ts";
import { BATCH_WAIT } from "../../diagnosis/engine/windows.ts";
import type { SlackEntry } from "../../notify/sinks/slack/port.ts";
import { messageToText } from "../../notify/sinks/slack/to-text.ts";
import { sendAll } from "../../runtime/aws/send-batches.ts";
import { configSchema } from "../../runtime/config/schema.ts";
import { type Stack, startStack } from "../../runtime/local/stack.ts";
import { printFunctionLog } from "../shared/function-logs.ts";
import { messageLines } from "../shared/layout.ts";
import { colors, printLines } from "../shared/terminal.ts";
import { demoAgent } from "./agent.ts";
import { CLUSTERS, gpuAlerts, gpuFaults, RUNBOOK, routine, STUCK_CLUSTERS, stuckCatalog } from "./recording.ts";
import { latestOf, outdated, postsIn, shortfalls, unfixed } from "./verdict.ts";

/** Several times what the demo takes, so that a busy machine is slow rather than wrong. */
const PATIENCE = seconds(75);
const BETWEEN_BEATS = 300;

export async function run(): Promise<void> {
  const config = configSchema.parse({ runbooks: [RUNBOOK] });
  await printLines(["Starting the Lambda functions over a local SQS, DynamoDB and Slack ..."]);
  const stack = await startStack({ config, onLog: (log) => log.level !== "INFO" && printFunctionLog(log) });
  try {
    const end = Date.now();
    const [healthy, gpu] = [routine(end), gpuFaults(end)];
    const stuck = STUCK_CLUSTERS.map((cluster) => ({
      agent: demoAgent(stack, cluster),
      events: stuckCatalog(cluster, end),
    }));
    const all = [...healthy, ...gpu, ...stuck.flatMap(({ events }) => events)];
    const notifications = gpuAlerts(end);
    const alerts = notifications.flatMap((notification) => notification.alerts);
    const tally = `${counted(alerts.length, "alert")} and ${counted(all.length, "event")} from ${CLUSTERS.length} clusters`;
    await printLines([
      `Sending ${tally} through the queue ...`,
      `The runbook ${RUNBOOK.name} is on, and stand-ins play the agents of ${STUCK_CLUSTERS.join(" and ")} ...`,
      "",
    ]);

    const deadline = end + PATIENCE;
    // A fleet is known before anything in it breaks, so the routine goes in first.
    await send(stack, healthy, deadline);
    await Promise.all([
      send(stack, [...gpu, ...notifications], deadline),
      ...stuck.map(({ agent, events }) => agent.report(events)),
    ]);
    // A symptom that had not folded would be posted last, so the verdict waits for that too.
    const allHeardAt = Date.now() + BATCH_WAIT.symptom + seconds(2);
    await until(deadline, async () => {
      for (const { agent } of stuck) await agent.beat();
      await sleep(BETWEEN_BEATS);
      return Date.now() >= allHeardAt && unfixed(stack.messages()).length === 0;
    });
    const wrongNow = async (): Promise<string[]> => [
      ...shortfalls(stack.messages(), await stack.incidents()),
      ...unfixed(stack.messages()),
      ...outdated(stack.messages()),
    ];
    await until(deadline, async () => (await wrongNow()).length === 0);

    const entries = stack.messages();
    await printLines([
      ...postsIn(entries).flatMap((post) => storyLines(post, entries)),
      colors.bold(`${tally} in, ${counted(postsIn(entries).length, "message")} out.`),
      "Try your own: kubectl get events -A -o json | npx triage explain",
    ]);
    const wrong = await wrongNow();
    if (wrong.length > 0) throw new Error(`the demo went wrong: ${wrong.join("; ")}`);
  } finally {
    await stack.close();
  }
}

async function send(stack: Stack, records: object[], deadline: number): Promise<void> {
  const messages = records.map((record) => ({ body: JSON.stringify(record) }));
  await sendAll(stack.sqs.client, stack.queueUrl, messages);
  await until(deadline, async () => (await stack.sqs.depth("events")) === 0);
}

/** Gives up quietly, since the verdict at the end says what is missing. */
const until = (deadline: number, done: () => Promise<boolean>): Promise<unknown> =>
  pWaitFor(done, {
    interval: 200,
    timeout: { milliseconds: Math.max(1, deadline - Date.now()), fallback: () => undefined },
  });

/** The post as on-call first saw it, then its thread, then what its edits have added. */
function storyLines(post: SlackEntry, entries: SlackEntry[]): string[] {
  const first = textLines(post);
  const added = textLines(latestOf(post, entries)).filter((line) => !first.includes(line));
  const under = (heading: string, lines: string[]): string[] =>
    lines.length > 0 ? [colors.dim(`  ${heading}`), ...messageLines("    ", lines)] : [];
  return [
    colors.bold(post.channel),
    ...messageLines("  ", first),
    ...entries.filter(({ thread }) => thread === post.ts).flatMap((reply) => under("In the thread:", textLines(reply))),
    ...under("The message was edited, and now says:", added),
    "",
  ];
}

const textLines = (message: SlackEntry): string[] => messageToText(message).split("\n");
