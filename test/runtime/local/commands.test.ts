import { expect, test } from "vitest";
import { catalogPod, EXPECTED } from "../../../lib/cli/demo/recording.ts";
import { outdated, shortfalls } from "../../../lib/cli/demo/verdict.ts";
import { slackTokenFor } from "../../../lib/cli/local/run.ts";
import { shiftToEnd } from "../../../lib/cli/send/shift.ts";
import { clientConfigFor } from "../../../lib/core/aws/queue-client.ts";

test("real Slack is used only when a channel is asked for", () => {
  expect(slackTokenFor({}, "ambient")).toBeUndefined();
  expect(slackTokenFor({ channel: "#trial" }, "ambient")).toBe("ambient");
  expect(slackTokenFor({ channel: "#trial", slackToken: "given" }, "ambient")).toBe("given");
  expect(() => slackTokenFor({ channel: "#trial" }, "")).toThrow("needs --slack-token");
  expect(() => slackTokenFor({ slackToken: "given" }, undefined)).toThrow("needs --channel");
});

test.each([
  ["https://sqs.eu-west-1.amazonaws.com/111122223333/events", "eu-west-1", undefined],
  ["https://sqs-fips.us-gov-west-1.amazonaws.com/111122223333/events", "us-gov-west-1", undefined],
  ["https://cn-north-1.queue.amazonaws.com.cn/111122223333/events", "cn-north-1", undefined],
  ["http://127.0.0.1:4566/000000000000/events", "us-east-1", "local"],
  ["http://localhost:4566/000000000000/events", "us-east-1", "local"],
])("the queue %s is in %s, with the key %s", (url, region, accessKeyId) => {
  const config = clientConfigFor(url);
  expect([config.region, config.credentials?.accessKeyId]).toEqual([region, accessKeyId]);
});

test.each(["events", "arn:aws:sqs:eu-west-1:111122223333:events", "http://127.0.0.1.example.com/1/events"])(
  "%s is no queue URL",
  (url) => expect(() => clientConfigFor(url)).toThrow("is not a queue URL"),
);

test("a shift moves every time by the same amount, and nothing else", () => {
  const recording = (by) => [
    { type: "event", count: 7, firstSeen: 10 + by, lastSeen: 20 + by, labels: { at: "5" } },
    {
      type: "state",
      at: 30 + by,
      revision: 9,
      deleteBy: 40 + by,
      phaseSince: 4 + by,
      conditions: [{ since: 5 + by }],
      containers: [{ restarts: 3, lastTerminated: { exitCode: 1, startedAt: 6 + by, finishedAt: 7 + by } }],
    },
  ];
  expect(shiftToEnd(recording(0), 1030)).toEqual(recording(1000));
});

test("the demo fails on a missing, partial or extra message", () => {
  const incidents = EXPECTED.map(({ cause }) => ({ id: cause, cause, status: "open", occurrences: 1442 }));
  const [first, second] = EXPECTED.map(({ cause, clusters, alerts }) => ({
    kind: "post",
    ts: cause,
    incident: cause,
    blocks: [...clusters, ...alerts, "1,442 times"],
  }));
  const partial = { ...second, blocks: second.blocks.slice(1) };
  expect(shortfalls([first, partial, { ...second, kind: "edit" }], incidents)).toEqual([]);
  expect(shortfalls([first, { ...second, blocks: second.blocks.slice(0, -1) }], incidents)).toHaveLength(1);
  expect(shortfalls([first], incidents)).toEqual([expect.stringContaining(second.incident)]);
  expect(shortfalls([first, partial], incidents)).toEqual([expect.stringContaining(second.incident)]);
  expect(shortfalls([first, second, { ...first, ts: "again" }], incidents)).toEqual([
    expect.stringContaining("3 messages"),
  ]);
});

test("the demo is not over while a message says to delete a pod that the runbook deleted", () => {
  const { name } = catalogPod("edge-074");
  const post = { kind: "post", ts: "1", blocks: [`kubectl delete pod ${name}`] };
  const reply = { kind: "reply", ts: "2", thread: "1", blocks: ["Fixed"] };
  expect(outdated([post, reply])).toEqual([`a message still says to delete ${name} in edge-074`]);
  expect(outdated([post, reply, { ...post, kind: "edit", blocks: ["Nothing to run"] }])).toEqual([]);
});
