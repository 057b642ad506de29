import { createServer } from "node:http";
import { buffer, json, text } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { SSMClient } from "@aws-sdk/client-ssm";
import { expect, onTestFinished, test } from "vitest";
import { gatewayTransport } from "../../../lib/agent/send/transport.ts";
import { checkAlarms, checkFiring } from "../../../lib/cli/doctor/alarms.ts";
import { aimedAt, failed, readLog } from "../../../lib/cli/doctor/check.ts";
import { checkGateway } from "../../../lib/cli/doctor/gateway.ts";
import { checkKeys } from "../../../lib/cli/doctor/secrets.ts";
import { checkSlack } from "../../../lib/cli/doctor/slack.ts";
import { loopbackClient } from "../../../lib/core/aws/loopback-client.ts";
import { memoryTable } from "../../../lib/core/table/memory.ts";
import { CURRENT } from "../../../lib/core/work/partition.ts";
import { newSecret } from "../../../lib/intake/trust/master-secret.ts";
import { outageRows } from "../../../lib/notify/routing-rows.ts";
import { configSchema } from "../../../lib/runtime/config/schema.ts";
import { serve } from "../../../lib/runtime/local/loopback.ts";
import { startSlackFake } from "../../../lib/runtime/local/slack-fake/index.ts";
import { startSsm } from "../../../lib/runtime/local/ssm.ts";

const saying = (words) => expect.stringContaining(words);

async function answering(listener) {
  const server = await serve(createServer(listener));
  onTestFinished(server.close);
  return server;
}

const stackAt = (gatewayUrl) => ({
  gatewayUrl,
  now: Date.now,
  table: memoryTable(),
  parameters: { require: async () => newSecret() },
});

test.each([
  [403, { Message: "Forbidden" }, "403, and not from the gateway", "both permissions"],
  [502, "Internal Server Error", "502, and not from the gateway", "-f gateway"],
  [200, "<html>", "200, and not from the gateway", "-f gateway"],
  [503, { error: "unavailable", reason: "the keys cannot be read" }, "503: the keys cannot be read", "-f gateway"],
  [401, { error: "unauthorized", reason: "the token is wrong" }, "401: the token is wrong", "-f gateway"],
])("a gateway that answers %d with %j fails", async (status, body, detail, fix) => {
  const { endpoint } = await answering((_, response) =>
    response.writeHead(status).end(typeof body === "string" ? body : JSON.stringify(body)),
  );
  expect(await checkGateway(stackAt(endpoint))).toMatchObject({
    status: "failed",
    detail: saying(detail),
    fix: saying(fix),
  });
});

test("a gateway that hangs up fails", async () => {
  const { endpoint } = await answering((request) => request.socket.destroy());
  expect(await checkGateway(stackAt(endpoint))).toMatchObject({ status: "failed", detail: saying("does not answer") });
});

const topicArn = "arn:aws:sns:us-east-1:111122223333:alarms";

test.each([
  [[], "warning", "has no subscriber"],
  [["Deleted"], "warning", "has no subscriber"],
  [["PendingConfirmation"], "warning", "no subscriber has confirmed"],
  [["PendingConfirmation", `${topicArn}:1`], "ok", "reach 1 subscriber"],
])("alarms whose topic lists %j, one to a page, are %s", async (subscriptions, status, detail) => {
  const { endpoint } = await answering(async (request, response) => {
    const page = Number(new URLSearchParams(await text(request)).get("NextToken"));
    const member = subscriptions[page]
      ? `<member><SubscriptionArn>${subscriptions[page]}</SubscriptionArn></member>`
      : "";
    const next = subscriptions[page + 1] ? `<NextToken>${page + 1}</NextToken>` : "";
    const result = `<ListSubscriptionsByTopicResult><Subscriptions>${member}</Subscriptions>${next}</ListSubscriptionsByTopicResult>`;
    response.end(`<ListSubscriptionsByTopicResponse>${result}</ListSubscriptionsByTopicResponse>`);
  });
  const check = await checkAlarms({ alarms: { topicArn, client: loopbackClient(endpoint) } });
  expect(check).toMatchObject({ status, detail: saying(detail) });
});

test("a fix for a local stack does not send its reader to AWS for the log", () => {
  expect(aimedAt(undefined, failed("work", "down", readLog("work"))).fix).toBe(
    "Read the function's log, which `triage local` prints.",
  );
});

test("the gateway gets the same headers from doctor as from the agent, and gzip from both", async () => {
  const requests = [];
  const { endpoint } = await answering(async (request, response) => {
    const { authorization: _token, "content-length": _length, ...headers } = request.headers;
    requests.push([headers, [JSON.parse(String(gunzipSync(await buffer(request))))].flat()[0].fleetTriage]);
    response.end('{"accepted":101}');
  });
  expect(await checkGateway(stackAt(endpoint))).toMatchObject({ status: "ok" });
  const transport = await gatewayTransport(new URL(endpoint), async () => "token", undefined);
  await transport.send('{"fleetTriage":1}').finally(transport.close);
  expect(requests[0]).toEqual(requests[1]);
  expect(requests[0][0]["content-type"]).toBe("application/gzip");
});

test("each of the stack's alarms that is firing fails", async () => {
  const firing = [];
  const { endpoint } = await answering(async (request, response) => {
    const { StateValue, ActionPrefix } = await json(request);
    response.end(JSON.stringify({ MetricAlarms: StateValue === "ALARM" && ActionPrefix === topicArn ? firing : [] }));
  });
  const stack = { alarms: { topicArn, client: loopbackClient(endpoint) } };
  expect(await checkFiring(stack)).toMatchObject([{ status: "ok" }]);
  firing.push({ AlarmName: "prod-work-errors", AlarmDescription: "It crashes. Run `triage doctor`, and see more." });
  expect(await checkFiring(stack)).toMatchObject([
    { name: "alarm prod-work-errors", status: "failed", detail: "It crashes." },
  ]);
});

test("a channel that has the bot but refuses its posts, and approvers who cannot be looked up, are not ok", async () => {
  const fake = await startSlackFake({ token: "xoxb-test", channels: ["#fleet-alerts", "#notices"] });
  onTestFinished(fake.close);
  fake.inject({ method: "usergroups.users.list", kind: "error", error: "plan_upgrade_required" });
  const config = configSchema.parse({
    routes: [{ match: { cluster: "east" }, channel: "#notices" }],
    runbooks: [{ name: "recreate-catalog-pod", mode: "approve", approvers: { groups: ["S0ONCALL"] } }],
  });
  const table = memoryTable();
  await outageRows(table, "#notices").put(CURRENT, { error: "restricted_action_read_only_channel", since: 0 });
  const parameters = { get: async () => "xoxb-test" };
  const checks = await checkSlack({ config, table, parameters, now: () => 60_000, slackApiUrl: fake.apiUrl });
  expect(checks.filter(({ status }) => status !== "ok")).toMatchObject([
    { name: "channel #notices", status: "warning", detail: saying("1m ago (restricted_action_read_only_channel)") },
    { name: "approvers S0ONCALL", status: "failed", detail: "plan_upgrade_required" },
  ]);
});

test("a secret under a key that the functions are not given is not ok", async () => {
  const secrets = new Map(["master-secret", "slack-token"].map((name) => [`/prod/${name}`, "value"]));
  const { endpoint, close } = await startSsm(secrets, { "/prod/slack-token": "alias/team" });
  onTestFinished(close);
  const stack = { path: "/prod", config: configSchema.parse({}), ssm: new SSMClient(loopbackClient(endpoint)) };
  expect(await checkKeys(stack)).toMatchObject([
    { name: "key of /prod/slack-token", status: "warning", detail: saying("alias/team") },
  ]);
});
