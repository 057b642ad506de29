// Accounts with a low concurrency quota, and stacks with no public URL.
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { checkConcurrency } from "../../../lib/cli/doctor/concurrency.ts";
import { checkGateway } from "../../../lib/cli/doctor/gateway.ts";
import { checkSecrets } from "../../../lib/cli/doctor/secrets.ts";
import { checkSlack } from "../../../lib/cli/doctor/slack.ts";
import { addressIn } from "../../../lib/cli/enroll/run.ts";
import { loopbackClient } from "../../../lib/core/aws/loopback-client.ts";
import { memoryTable } from "../../../lib/core/table/memory.ts";
import { SLACK_SCOPES } from "../../../lib/notify/sinks/slack/scopes.ts";
import { fittedConcurrency } from "../../../lib/runtime/aws/concurrency.ts";
import { configSchema } from "../../../lib/runtime/config/schema.ts";
import { serve } from "../../../lib/runtime/local/loopback.ts";
import { startSlackFake } from "../../../lib/runtime/local/slack-fake/index.ts";

const saying = (words) => expect.stringContaining(words);

test.each([
  [10, [20, 20], [2, 2]],
  [50, [20, 20], [12, 12]],
  [80, [20, 20], [20, 20]],
  [10, [2, 100], [2, 4]],
  [1000, [400, 400], [400, 400]],
  [1000, [1000, 1000], [475, 475]],
])("under a quota of %d, queues that want %j get %j", (quota, wanted, fitted) => {
  expect(fittedConcurrency(wanted, quota)).toEqual(fitted);
});

test.each([
  [1000, 20, { status: "ok" }],
  [10, 20, { status: "failed", detail: saying("up to 40"), fix: saying("then take 4.") }],
  [10, 2, { status: "warning", detail: saying("4 instead of 40"), fix: saying("--quota-code L-B99A9384") }],
  [1000, 2, { status: "warning", fix: "Deploy again, and they take 40." }],
])("with %d instances unreserved and %d for each queue, doctor says what to do", async (quota, each, check) => {
  const AccountLimit = { ConcurrentExecutions: quota + 900, UnreservedConcurrentExecutions: quota };
  const lambda = await serve(createServer((_, response) => response.end(JSON.stringify({ AccountLimit }))));
  onTestFinished(lambda.close);
  const concurrency = { wanted: [20, 20], deployed: [each, each] };
  expect(await checkConcurrency({ alarms: { client: loopbackClient(lambda.endpoint) }, concurrency })).toMatchObject([
    check,
  ]);
});

test("with no gateway, doctor names the runbooks that no agent can be given", async () => {
  const checkWith = (mode) =>
    checkGateway({
      gatewayUrl: "",
      config: configSchema.parse({ runbooks: [{ name: "recreate-catalog-pod", mode }] }),
    });
  expect(await checkWith("dry-run")).toMatchObject({ status: "skipped", detail: saying("switched off") });
  expect(await checkWith("auto")).toMatchObject({ status: "warning", detail: saying("run recreate-catalog-pod") });
});

test("with no gateway, enroll gives only the queue, and says why", () => {
  const stack = { gatewayUrl: "", queueUrl: "queue" };
  expect([addressIn(stack, { sqs: true }), addressIn(stack, { roleArn: "arn" })]).toEqual([
    { queueUrl: "queue" },
    { queueUrl: "queue" },
  ]);
  expect(() => addressIn(stack, {})).toThrow(/switched off.*--role-arn/);
  expect(() => addressIn(stack, { alertmanager: true })).toThrow(/switched off.*SNS/);
  expect(() => addressIn(stack, { allowAction: ["delete-pod"] })).toThrow(/switched off.*leave out --allow-action/);
});

test("with no URL for Slack, its app needs no command and no signing secret", async () => {
  const manifest = await readFile(new URL("../../../infra/slack-app-no-url.yaml", import.meta.url), "utf8");
  expect(parse(manifest).oauth_config.scopes.bot).toEqual(SLACK_SCOPES.filter((scope) => scope !== "commands"));
  expect(JSON.stringify(parse(manifest))).not.toContain("url");

  const slack = await startSlackFake({ token: "xoxb-1", channels: ["#fleet-alerts"] });
  onTestFinished(() => slack.close());
  slack.dropScope("commands");
  const parameters = { get: async (name) => (name === "slack-token" ? "xoxb-1" : undefined) };
  const stack = { config: configSchema.parse({}), table: memoryTable(), slackApiUrl: slack.apiUrl, parameters };
  const statuses = async (slackUrl) =>
    [...(await checkSlack({ ...stack, slackUrl })), ...(await checkSecrets({ ...stack, slackUrl }))]
      .filter(({ name }) => /scopes|signing/.test(name))
      .map(({ status }) => status);
  expect(await statuses("")).toEqual(["ok", "skipped"]);
  expect(await statuses(undefined)).toEqual(["failed", "warning"]);
});
