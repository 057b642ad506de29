import { execFile } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { devNull } from "node:os";
import { CreateTableCommand, DeleteTableCommand, DynamoDBClient, GetItemCommand } from "@aws-sdk/client-dynamodb";
import { DeleteQueueCommand } from "@aws-sdk/client-sqs";
import { SSMClient } from "@aws-sdk/client-ssm";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { stuckCatalog } from "../../lib/cli/demo/recording.ts";
import { checkSecrets } from "../../lib/cli/doctor/secrets.ts";
import { sendTest } from "../../lib/cli/doctor/send-test.ts";
import { loopbackClient } from "../../lib/core/aws/loopback-client.ts";
import { parametersUnder } from "../../lib/core/aws/parameters.ts";
import { dynamoTable } from "../../lib/core/table/dynamo.ts";
import { workItemKey } from "../../lib/core/table/dynamo-items.ts";
import { days } from "../../lib/core/time.ts";
import { CURRENT } from "../../lib/core/work/partition.ts";
import { fleetStore } from "../../lib/diagnosis/rows.ts";
import { rejectedStore } from "../../lib/intake/rejected-rows.ts";
import { newSecret } from "../../lib/intake/trust/master-secret.ts";
import { signMessage } from "../../lib/intake/trust/signature.ts";
import { deriveToken } from "../../lib/intake/trust/token.ts";
import { channelStore } from "../../lib/notify/rows.ts";
import { SLACK_SCOPES } from "../../lib/notify/sinks/slack/scopes.ts";
import { sendAll } from "../../lib/runtime/aws/send-batches.ts";
import { configSchema } from "../../lib/runtime/config/schema.ts";
import { startDynamo } from "../../lib/runtime/local/dynamodb.ts";
import { LOCAL_PATH, serve } from "../../lib/runtime/local/loopback.ts";
import { settings } from "../../lib/runtime/local/settings.ts";
import { startStack } from "../../lib/runtime/local/stack.ts";
import { TRIAGE } from "../support/run-triage.ts";

const patiently = { timeout: 60_000, interval: 200 };

/** A local stack, which the command takes for a deployment of the stage `local`. */
async function deployment(config = {}, names = ["gateway", "ingest", "work", "sweep"], changes = {}) {
  const metrics = [];
  const functions = Object.fromEntries(names.map((name) => [name, { ...settings.functions[name], ...changes[name] }]));
  const listeners = { onLog: () => {}, onMetrics: (line) => metrics.push(line) };
  const stack = await startStack({
    config: configSchema.parse(config),
    // A blank secret counts as missing. With no entry, the stack would store one for its stand-in.
    pagerSecrets: Object.fromEntries((config.pagers ?? []).map(({ name }) => [name, " "])),
    settings: { ...settings, functions },
    ...listeners,
  });
  onTestFinished(stack.close);
  const env = {
    AWS_ACCESS_KEY_ID: "local",
    AWS_SECRET_ACCESS_KEY: "local",
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_CONFIG_FILE: devNull,
    AWS_SHARED_CREDENTIALS_FILE: devNull,
    AWS_ENDPOINT_URL: stack.sqs.endpoint,
    AWS_ENDPOINT_URL_SSM: stack.ssmEndpoint,
    AWS_ENDPOINT_URL_DYNAMODB: stack.dynamoEndpoint,
    SLACK_API_URL: stack.slackApiUrl,
  };
  const triage = (...args) =>
    new Promise((resolve) =>
      execFile(process.execPath, [TRIAGE, ...args, "--stage=local"], { env }, (error, stdout, stderr) =>
        resolve({ code: error?.code ?? 0, stdout, stderr }),
      ),
    );
  const json = async (...args) => JSON.parse((await triage(...args, "--json")).stdout);
  const parameters = parametersUnder(new SSMClient(loopbackClient(stack.ssmEndpoint)), LOCAL_PATH);
  const send = (queue, messages) => sendAll(stack.sqs.client, stack.sqs.queue(queue).url, messages);
  return { ...stack, env, metrics, triage, json, parameters, send };
}

const failuresIn = ({ checks }) =>
  Object.fromEntries(
    checks.filter(({ status }) => status === "failed").map(({ name, detail, fix }) => [name, `${detail}: ${fix}`]),
  );
const saying = (text) => expect.stringContaining(text);

test("a sound stack pings its switch, and a test event is posted and resolved, leaving no cluster", async () => {
  const stack = await deployment();
  let pings = 0;
  const monitor = await serve(createServer((_, response) => response.end(String(++pings))));
  onTestFinished(monitor.close);
  await stack.parameters.put("dead-man-url", monitor.endpoint);
  await expect.poll(() => pings, patiently).toBeGreaterThan(0);

  const report = await stack.json("doctor", "--send-test");
  // The local DynamoDB has no time to live.
  expect(failuresIn(report)).toEqual({ expiry: saying("update-time-to-live") });
  expect(report.checks[1]).toEqual({ name: "gateway", status: "ok", detail: "it accepts a cluster's token" });
  expect(report.checks.slice(-4).map(({ name }) => name)).toEqual([
    "test stored",
    "test opened",
    "test posted",
    "test cleared",
  ]);
  expect(await stack.incidents()).toMatchObject([{ cause: "cluster.test", status: "resolved" }]);
  expect(await fleetStore(stack.table).clusters.count()).toBe(0);
  expect(await channelStore(stack.table, "#fleet-alerts").budget.get(CURRENT)).toEqual({});
  for (const Name of ["Sweeps", "Observations", "Deliveries"]) {
    expect(stack.metrics.find((line) => line[Name] > 0)).toMatchObject({
      service: "fleet-triage-local",
      _aws: {
        CloudWatchMetrics: [
          {
            Namespace: "FleetTriage",
            Dimensions: [["service"]],
            Metrics: expect.arrayContaining([{ Name, Unit: "Count" }]),
          },
        ],
      },
    });
  }

  stack.slack.removeBot("#fleet-alerts");
  expect(failuresIn(await stack.json("doctor", "--send-test"))).toMatchObject({
    "test posted": saying("not_in_channel"),
  });
  expect(stack.metrics.some((line) => line.FailedDeliveries > 0)).toBe(true);
});

test("each thing that is broken fails its own check, with its fix", async () => {
  const routes = [
    { match: { cluster: "a" }, channel: "#left" },
    { channel: "#old", pager: "duty" },
    { match: { cluster: "b" }, channel: "#old" },
  ];
  const stack = await deployment({ routes, pagers: [{ name: "duty", type: "pagerduty", url: "http://127.0.0.1/" }] }, [
    "gateway",
  ]);
  stack.slack.removeBot("#left");
  stack.slack.archive("#old");
  stack.slack.dropScope("groups:history");
  await stack.parameters.put("master-secret", "short");
  await stack.parameters.put("dead-man-url", "ping me");
  await stack.send("events-dead-letters", [{ body: "{}" }]);
  await stack.sqs.client.send(new DeleteQueueCommand({ QueueUrl: stack.sqs.queue("work").url }));
  const { code, stdout } = await stack.triage("doctor", "--json");
  expect(code).toBe(1);
  expect(JSON.parse(stdout).checks.slice(1, 3)).toMatchObject([
    { name: "config routes[2]", status: "warning", detail: saying("never reached") },
    { name: "gateway", status: "skipped", detail: saying("no token to try") },
  ]);
  expect(failuresIn(JSON.parse(stdout))).toEqual({
    "events dead letters": saying(`--source-arn ${stack.sqs.queue("events-dead-letters").arn}`),
    "work queue": saying("still exists"),
    expiry: saying("update-time-to-live"),
    sweep: saying("never seen"),
    "master secret": saying("32 or more"),
    "dead man's switch": saying("not an https address"),
    [`secret ${LOCAL_PATH}/pagers/duty`]: expect.stringMatching(/put-parameter .* --region us-east-1`/),
    "Slack scopes": saying("missing groups:history:"),
    "channel #left": saying("/invite @triage"),
    "channel #old": saying("archived"),
  });

  await stack.parameters.put("slack-token", "xoxb-wrong");
  const dynamo = new DynamoDBClient(loopbackClient(stack.dynamoEndpoint));
  const { GlobalSecondaryIndexes: _, AttributeDefinitions, ...keys } = settings.table;
  await dynamo.send(new DeleteTableCommand({ TableName: "fleet-triage" }));
  const withoutIndex = { ...keys, TableName: "fleet-triage", AttributeDefinitions: AttributeDefinitions.slice(0, 2) };
  await expect.poll(() => dynamo.send(new CreateTableCommand(withoutIndex)), patiently).toBeDefined();
  expect(failuresIn(await stack.json("doctor"))).toMatchObject({
    index: saying("missing"),
    "Slack token": saying("invalid_auth"),
  });

  stack.env.AWS_SECRET_ACCESS_KEY = "";
  expect(await stack.triage("doctor")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^FAIL {2}credentials/),
  });
});

test("a pager's secret is missed in a deployment, but not in a local stack", async () => {
  const config = configSchema.parse({ pagers: [{ name: "on-call", type: "pagerduty" }] });
  const { ssmEndpoint } = await deployment({}, ["sweep"]);
  const ssm = new SSMClient(loopbackClient(ssmEndpoint));
  const resources = { config, ssm, path: LOCAL_PATH, parameters: parametersUnder(ssm, LOCAL_PATH) };
  expect((await checkSecrets({ ...resources, local: false })).at(-1)).toMatchObject({ status: "failed" });
  expect((await checkSecrets({ ...resources, local: true })).at(-1)).toMatchObject({ status: "skipped" });
});

test("with ingest and work down, the checks say so, and the test event is still followed by its recovery", async () => {
  const stack = await deployment({}, ["gateway", "sweep"]);
  const checks = [];
  const resources = {
    ...stack,
    sqs: stack.sqs.client,
    now: Date.now,
    token: () => "0a1b2c3d",
    queueUrl: stack.sqs.queue("work-dead-letters").url,
  };
  for await (const check of sendTest(resources, 100)) checks.push(check);
  expect(checks).toMatchObject([{ name: "test stored", status: "failed" }]);
  expect(await stack.sqs.depth("work-dead-letters")).toBe(2);
  await expect.poll(() => stack.metrics.length, patiently).toBeGreaterThan(0);
  expect(failuresIn(await stack.json("doctor"))).toMatchObject({
    ingest: saying("`npx osls logs -f ingest --stage local --region us-east-1`"),
    work: saying("-f work"),
  });
});

test("a gateway that takes a token, but may not send to the queue, fails", async () => {
  // A local role does not tell one queue from another.
  const { eventsQueue: _, workQueue: __, ...allow } = settings.functions.gateway.allow;
  const stack = await deployment({}, ["gateway"], { gateway: { allow } });
  expect(failuresIn(await stack.json("doctor")).gateway).toMatch(/^503: the queue did not take/);
});

test("ingest fails its check when it answers the sweep's probes, but times out on a cluster's message", async () => {
  const stack = await deployment({}, ["ingest", "sweep"], { ingest: { timeoutSeconds: 5 } });
  const [answer] = stack.dynamo.server.listeners("request");
  stack.dynamo.server.removeAllListeners("request").on("request", (request, response) => {
    // Only a cluster's first write is this large, and it gets no answer.
    if (Number(request.headers["content-length"]) < 2000) answer(request, response);
  });
  const ingest = async () => (await stack.json("doctor")).checks.find(({ name }) => name === "ingest");
  await expect.poll(ingest, patiently).toMatchObject({ status: "ok" });
  const event = stuckCatalog("east", Date.now()).findLast(({ message }) => message.includes("token"));
  const message = `${event.message} ${Array.from({ length: 3000 }, (_, n) => String.fromCodePoint(0x4e00 + ((n * 7919) % 20_000))).join("")}`;
  await stack.send("events", [{ body: JSON.stringify({ ...event, message }) }]);
  await expect.poll(ingest, patiently).toMatchObject({ status: "failed", detail: saying("ran out of time") });
});

test("a rejected message is shown whole, kept until it is queued, and accepted as signed after the fix", async () => {
  const stack = await deployment({}, ["ingest"]);
  const rejected = rejectedStore(stack.table).records;
  const secret = newSecret();
  const event = stuckCatalog("east", Date.now()).findLast(({ message }) => message.includes("token"));
  const body = JSON.stringify({ ...event, padding: "x".repeat(150_000) });
  const signature = signMessage(deriveToken(secret, { cluster: "east", generation: 1 }), body);
  await stack.send("events", [{ body, cluster: "east", signature }]);
  await expect.poll(() => rejected.count(), patiently).toBe(1);
  const [listed] = await stack.json("rejected");
  expect(listed).toMatchObject({ cluster: "east", bytes: body.length, reason: saying("signature"), tooOld: false });
  expect((await stack.json("rejected", "show", listed.id.slice(0, 6))).body).toBe(body);

  await stack.parameters.put("master-secret", secret);
  expect(await stack.json("rejected", "resend", "--cluster=east")).toEqual({
    sent: [listed.id],
    tooOld: [],
    failed: [],
  });
  await expect
    .poll(() => stack.table.query("cluster#east", "failure#"), patiently)
    .toMatchObject([{ value: { signed: true } }]);
  expect(await rejected.count()).toBe(0);

  await rejected.put("old/0", {
    message: "old",
    part: 0,
    parts: 1,
    body: "{",
    reason: "cut",
    sentAt: Date.now() - days(2),
  });
  expect((await stack.triage("rejected")).stdout).toContain("older than the 24-hour horizon");
  await stack.sqs.client.send(new DeleteQueueCommand({ QueueUrl: stack.queueUrl }));
  expect(await stack.triage("rejected", "resend", "old")).toMatchObject({ code: 1, stderr: saying("still set aside") });
  expect(await rejected.count()).toBe(1);

  expect(await stack.triage("rejected", "drop")).toMatchObject({ code: 2, stderr: saying("say what to drop") });
  expect(await stack.json("rejected", "drop", "--cluster=west")).toEqual({ dropped: [] });
  expect(await stack.json("rejected", "drop", "ol")).toEqual({ dropped: ["old"] });
  expect(await rejected.count()).toBe(0);
});

test("a rejected message's credentials are neither stored nor shown, and it is signed again when resent", async () => {
  const stack = await deployment({}, ["ingest"]);
  const secret = newSecret();
  await stack.parameters.put("master-secret", secret);
  const body = '{"note":"DB_PASS=swordfish"}';
  const signature = signMessage(deriveToken(secret, { cluster: "east", generation: 1 }), body);
  await stack.send("events", [{ body, cluster: "east", signature }]);
  const listed = () => stack.json("rejected");
  await expect.poll(listed, patiently).toMatchObject([{ masked: true }]);
  const [{ id, reason }] = await listed();

  await stack.json("rejected", "resend", id);
  await expect.poll(listed, patiently).toMatchObject([{ reason, signed: true, masked: false }]);

  const record = { message: "old", part: 0, parts: 1, body, reason, sentAt: Date.now() };
  await rejectedStore(stack.table).records.put("old/0", record);
  expect(await stack.json("rejected", "show", "old")).toMatchObject({ body: '{"note":"DB_PASS=***"}' });
});

test("only a work item with nothing due expires", async () => {
  const { client, tableName, close } = await startDynamo();
  onTestFinished(close);
  const table = dynamoTable(client, tableName);
  const ttl = async () =>
    (await client.send(new GetItemCommand({ TableName: tableName, Key: workItemKey("p") }))).Item.ttl?.N;
  await table.enqueue("p", "r1", 0);
  await table.release(await table.lease("p", "a", 0, 1000), 5);
  expect(await ttl()).toBeUndefined();
  await table.release(await table.lease("p", "b", 5, 1000), undefined);
  expect(await ttl()).toBe(String(days(30) / 1000 + 1));
  await table.enqueue("p", "r2", 6);
  expect(await ttl()).toBeUndefined();
});

test("the scopes that are checked are those of the app's manifest", async () => {
  const manifest = parse(await readFile(new URL("../../infra/slack-app.yaml", import.meta.url), "utf8"));
  expect(manifest.oauth_config.scopes.bot).toEqual(SLACK_SCOPES);
});
