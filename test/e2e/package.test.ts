import { execFile } from "node:child_process";
import { cp, mkdtemp, readFile, rm, stat, symlink, writeFile } from "node:fs/promises";
import { devNull, tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { root } from "../../infra/bundles.mjs";
import { CONDITIONS } from "../../infra/functions.cjs";
import { functionId } from "../../infra/names.cjs";
import settings from "../../infra/settings.json";
import { connect } from "../../lib/cli/shared/connect.ts";
import { METRICS } from "../../lib/core/metrics.ts";
import { trustStore } from "../../lib/intake/trust/generations.ts";
import { ACTION_TYPES, RUNBOOK_ACTION_TYPES } from "../../lib/runbooks/actions/index.ts";
import { actionStore, runbookStore } from "../../lib/runbooks/rows.ts";
import { pushStore } from "../../lib/runtime/config/pushes.ts";
import { startSsm } from "../../lib/runtime/local/ssm.ts";
import { reachableCode, requestsIn } from "../support/function-code.ts";

const copy = await mkdtemp(join(tmpdir(), "fleet-triage-package-"));
const env = { PATH: process.env.PATH, HOME: copy, AWS_EC2_METADATA_DISABLED: "true", AWS_CONFIG_FILE: devNull };
const node = (...args) => promisify(execFile)(process.execPath, args, { cwd: copy, env });
let resources = {};

beforeAll(async () => {
  for (const path of ["serverless.yml", "package.json", "infra", "dist"]) {
    await cp(join(root, path), join(copy, path), { recursive: true });
  }
  await symlink(join(root, "node_modules"), join(copy, "node_modules"));
  const clusters = Array.from({ length: 100 }, (_, n) => `  - { name: edge-${n}, labels: { site: "ü{{ ${n} }}" } }\n`);
  await writeFile(join(copy, "triage.yaml"), `slack:\n  channel: "#shipped"\nclusters:\n${clusters.join("")}`);
  await node("infra/ship-config.mjs");
  await node(
    "node_modules/osls/bin/serverless.js",
    "package",
    "--param=senders=111122223333,012345678901",
    "--param=alarmEmail=oncall@example.com",
  );
  const template = await readFile(join(copy, ".serverless/cloudformation-template-update-stack.json"), "utf8");
  resources = JSON.parse(template).Resources;
});
afterAll(() => rm(copy, { recursive: true }));

const ofType = (type) => Object.values(resources).filter(({ Type }) => Type === type);
const target = (reference) => resources[reference["Fn::GetAtt"][0]].Properties;

/** A short name for the one thing that a statement covers. */
function resourceName(resource) {
  if (resource["Fn::GetAtt"]) return resource["Fn::GetAtt"][0].replace("Table", "table");
  const end = resource["Fn::Join"][1].at(-1);
  return end === "/index/due" ? "index" : end.replace(":parameter/fleet-triage/prod/", "");
}

describe.each(Object.keys(settings.functions))("the %s function", (name) => {
  const id = name[0].toUpperCase() + name.slice(1);
  const lambda = () => resources[`${id}LambdaFunction`].Properties;

  test("is packaged with its handler and its config, and nothing else", async () => {
    const [file, exported] = lambda().Handler.split(".");
    const config = lambda().Environment.Variables.CONFIG_PATH?.replace("/var/task/", "");
    const zip = await readFile(join(copy, `.serverless/${name}.zip`));
    // A zip file ends with the offset of its listing, and an empty comment.
    const listing = zip.toString("latin1", zip.readUInt32LE(zip.length - 6));
    expect(listing.match(/[\w-]+\/[\w/-]+\.(mjs|json|js)/g).sort()).toEqual(
      [config, `${file}.mjs`].filter(Boolean).sort(),
    );
    expect(/export\{[\w$]+ as (\w+)\}/.exec(await readFile(join(copy, `${file}.mjs`), "utf8"))?.[1]).toBe(exported);
  });

  test("logs nothing for an invocation that went well", () => {
    expect(lambda().LoggingConfig).toEqual({ LogFormat: "JSON", SystemLogLevel: "WARN" });
  });

  test("has the environment that its code requires", async () => {
    const required = [...(await reachableCode(name)).matchAll(/requireEnv\("(\w+)"\)/g)].map(([, key]) => key);
    expect(Object.keys(lambda().Environment.Variables).sort()).toEqual([...new Set(required)].sort());
  });

  test("may do what its code does, and no more", async () => {
    const granted = target(lambda().Role).Policies.flatMap(({ PolicyDocument }) =>
      PolicyDocument.Statement.flatMap(({ Action, Resource }) =>
        Action.map((action) => `${resourceName(Resource)} ${action}`),
      ),
    );
    const mapping = ofType("AWS::Lambda::EventSourceMapping").find(
      (found) => target(found.Properties.FunctionName) === lambda(),
    );
    const polled = mapping ? ["ReceiveMessage", "DeleteMessage", "GetQueueAttributes"] : [];
    const needed = new Set([
      ...["CreateLogStream", "PutLogEvents"].map((action) => `${id}LogGroup logs:${action}`),
      ...polled.map((action) => `${resourceName(mapping.Properties.EventSourceArn)} sqs:${action}`),
      ...(await requestsIn(await reachableCode(name))),
    ]);
    expect([...new Set(granted)].sort()).toEqual([...needed].sort());
  });
});

test("each queue outwaits its function, reports failures one by one, and keeps its dead letters longer", () => {
  const mappings = ofType("AWS::Lambda::EventSourceMapping").map(({ Properties }) => Properties);
  expect(mappings).toHaveLength(Object.keys(settings.queues).length);
  for (const { EventSourceArn, FunctionName, FunctionResponseTypes, MaximumBatchingWindowInSeconds } of mappings) {
    const { VisibilityTimeout, RedrivePolicy, MessageRetentionPeriod } = target(EventSourceArn);
    // Any window can hold a message for 20 s, which is longer than a symptom waits for its cause.
    expect(MaximumBatchingWindowInSeconds).toBe(0);
    expect(VisibilityTimeout).toBeGreaterThanOrEqual(6 * target(FunctionName).Timeout);
    expect(FunctionResponseTypes).toEqual(["ReportBatchItemFailures"]);
    expect(RedrivePolicy.maxReceiveCount).toBeGreaterThanOrEqual(5);
    expect(target(RedrivePolicy.deadLetterTargetArn).MessageRetentionPeriod).toBeGreaterThan(MessageRetentionPeriod);
  }
});

test("only the gateway and Slack's function are public, with both permissions that a function URL needs", () => {
  const open = ["Gateway", "Slack"].map((id) => ({ "Fn::GetAtt": [`${id}LambdaFunction`, "Arn"] }));
  expect(ofType("AWS::Lambda::Url")).toMatchObject(
    open.map((TargetFunctionArn) => ({ Properties: { AuthType: "NONE", TargetFunctionArn } })),
  );
  const permissions = ofType("AWS::Lambda::Permission").map(({ Properties }) => Properties);
  expect(permissions.filter(({ Principal }) => Principal === "*")).toMatchObject(
    open.flatMap((FunctionName) => [
      { FunctionName, Action: "lambda:InvokeFunctionUrl", FunctionUrlAuthType: "NONE" },
      { FunctionName, Action: "lambda:InvokeFunction", InvokedViaFunctionUrl: true },
    ]),
  );
});

test("the gateway may only read tokens, pushes and pauses, and may write only actions and what clusters report", async () => {
  const asked = [];
  const table = { get: async ({ partition }) => void asked.push(partition) };
  for (const rows of [
    trustStore(table).generations,
    pushStore(table).list,
    runbookStore(table).pauses,
    actionStore(table, "*").queued,
  ])
    await rows.get("id");
  const [trust, pushes, pauses, actions] = asked;
  const { Statement } = resources.GatewayRole.Properties.Policies[0].PolicyDocument;
  expect(Statement.filter(({ Action }) => Action[0].startsWith("dynamodb:"))).toMatchObject([
    { Action: ["dynamodb:GetItem"], Condition: { "ForAllValues:StringEquals": { "dynamodb:LeadingKeys": [trust] } } },
    { Action: ["dynamodb:GetItem"], Condition: { "ForAllValues:StringEquals": { "dynamodb:LeadingKeys": [pushes] } } },
    { Action: ["dynamodb:Query"], Condition: { "ForAllValues:StringEquals": { "dynamodb:LeadingKeys": [pauses] } } },
    { Condition: { "ForAllValues:StringLike": { "dynamodb:LeadingKeys": [actions] } } },
    { Condition: { "ForAllValues:StringLike": { "dynamodb:LeadingKeys": ["cluster#*"] } } },
    { Action: ["dynamodb:GetItem", "dynamodb:PutItem"], Condition: CONDITIONS.fleetRows },
  ]);
});

test("a command finds the stack's resources and its whole config through the template's parameters", async () => {
  const resolved = (part) => (typeof part === "string" ? part : (part.Ref ?? part["Fn::GetAtt"].join(".")));
  const values = ofType("AWS::SSM::Parameter").map(({ Properties: { Name, Value } }) => [
    Name,
    typeof Value === "string" ? Value : Value["Fn::Join"][1].map(resolved).join(""),
  ]);
  expect(values.length).toBeGreaterThan(2);
  expect(values.filter(([, value]) => value.length > 4096)).toEqual([]);
  const ssm = await startSsm(new Map(values));
  onTestFinished(ssm.close);
  onTestFinished(() => vi.unstubAllEnvs());
  vi.stubEnv("AWS_ENDPOINT_URL", ssm.endpoint);

  // There is no table here. Only `doctor` may go on without knowing whether a config was pushed.
  await expect(connect({ region: "eu-west-1" })).rejects.toThrow();
  const stack = await connect({ region: "eu-west-1" }, { despiteTable: true });
  expect(stack).toMatchObject({
    local: false,
    historyError: expect.any(String),
    release: expect.stringMatching(/^\d/),
    queueUrl: "EventsQueue",
    gatewayUrl: "GatewayLambdaFunctionUrl.FunctionUrl",
    alarms: { topicArn: "AlarmTopic", client: { region: "eu-west-1" } },
  });
  expect(stack.config).toEqual(JSON.parse(await readFile(join(copy, "dist/functions/config.json"), "utf8")));
  await expect(connect({ stage: "other" })).rejects.toThrow("no fleet-triage stack of stage other in us-east-1");
});

test("the sweep runs every minute", () => {
  expect(ofType("AWS::Events::Rule").map(({ Properties }) => Properties)).toMatchObject([
    { ScheduleExpression: "rate(1 minute)", Targets: [{ Arn: { "Fn::GetAtt": ["SweepLambdaFunction", "Arn"] } }] },
  ]);
});

test("the table expires its items, and outlives the stack", () => {
  expect(resources.Table).toMatchObject({
    DeletionPolicy: "RetainExceptOnCreate",
    Properties: { ...settings.table, TimeToLiveSpecification: { AttributeName: "ttl", Enabled: true } },
  });
});

const alarms = () => ofType("AWS::CloudWatch::Alarm").map(({ Properties }) => Properties);
const nameOf = (alarm) => alarm.AlarmName["Fn::Join"][1][1];

/** What AWS publishes by itself, and the kind of resource that each namespace's dimension names. */
const PUBLISHED = {
  "AWS/SQS QueueName AWS::SQS::Queue": ["ApproximateAgeOfOldestMessage", "ApproximateNumberOfMessagesVisible"],
  "AWS/Lambda FunctionName AWS::Lambda::Function": [
    "Duration",
    "Errors",
    "Throttles",
    "RecursiveInvocationsDropped",
    "Url5xxCount",
  ],
  "AWS/DynamoDB TableName AWS::DynamoDB::Table": [
    "ConsumedReadCapacityUnits",
    "ConsumedWriteCapacityUnits",
    "ReadThrottleEvents",
    "WriteThrottleEvents",
  ],
};

test("every metric of an alarm or the dashboard is one that AWS or a function emits, under that name", async () => {
  const idOf = (part) => (typeof part === "string" ? part : (part.Ref ?? part["Fn::GetAtt"][0]));
  const { widgets } = JSON.parse(resources.Dashboard.Properties.DashboardBody["Fn::Join"][1].map(idOf).join(""));
  const graphed = widgets.flatMap(({ properties }) => properties.metrics ?? []);
  const watched = alarms().map(({ Namespace, MetricName, Dimensions: [{ Name, Value }] }) => [
    Namespace,
    MetricName,
    Name,
    idOf(Value),
  ]);

  const emitted = { ...PUBLISHED };
  for (const name of Object.keys(settings.functions)) {
    const code = await reachableCode(name);
    const namespace = /new Metrics\(\{ namespace: "(\w+)", serviceName: requireEnv\("STACK_NAME"/.exec(code)?.[1];
    if (!namespace) continue;
    const { Variables } = resources[functionId(name)].Properties.Environment;
    const key = `${namespace} service ${idOf(Variables.STACK_NAME)}`;
    emitted[key] = [
      ...(emitted[key] ?? []),
      ...[...code.matchAll(/count\d*\?\.\("(\w+)"/g)].map(([, metric]) => metric),
    ];
  }
  const isEmitted = ([namespace, metric, dimension, id]) =>
    emitted[`${namespace} ${dimension} ${resources[id]?.Type ?? id}`]?.includes(metric);
  expect([...watched, ...graphed].filter((metric) => !isEmitted(metric))).toEqual([]);
  expect(graphed.map(([, metric]) => metric)).toEqual(expect.arrayContaining(Object.keys(METRICS)));
  expect(widgets[0].properties.alarms).toHaveLength(alarms().length);
});

test("every alarm reaches the e-mail address through SNS alone, and the manual says what to do about it", async () => {
  const topic = { Ref: "AlarmTopic" };
  expect(ofType("AWS::SNS::Subscription")).toMatchObject([
    { Properties: { TopicArn: topic, Protocol: "email", Endpoint: "oncall@example.com" } },
  ]);
  const manual = await readFile(join(root, "docs/operate.md"), "utf8");
  for (const alarm of alarms()) {
    expect(alarm).toMatchObject({ AlarmActions: [topic], OKActions: [topic] });
    expect(manual).toContain(`\`${nameOf(alarm)}\``);
  }
  const onSilence = alarms().filter(({ TreatMissingData }) => TreatMissingData === "breaching");
  expect(onSilence).toMatchObject([{ MetricName: "Sweeps", ComparisonOperator: "LessThanThreshold", Threshold: 1 }]);
});

test("other accounts may only send", () => {
  const { Statement } = resources.EventsQueuePolicy.Properties.PolicyDocument;
  expect(Statement.filter(({ Effect }) => Effect === "Allow")).toMatchObject([
    { Action: ["sqs:SendMessage", "sqs:GetQueueUrl"], Principal: { AWS: ["111122223333", "012345678901"] } },
  ]);
});

test("triage.yaml is shipped as JSON, and a bad one stops the packaging", async () => {
  const shipped = join(copy, "dist/functions/config.json");
  expect(JSON.parse(await readFile(shipped, "utf8")).slack).toMatchObject({ channel: "#shipped", postsPerHour: 10 });
  await writeFile(join(copy, "triage.yaml"), "slack:\n  chanel: x\n");
  await expect(node("infra/ship-config.mjs")).rejects.toMatchObject({
    code: 2,
    stderr: expect.stringContaining("triage.yaml:2"),
  });
  await expect(stat(shipped)).rejects.toThrow("ENOENT");
  await expect(node("node_modules/osls/bin/serverless.js", "package")).rejects.toMatchObject({
    stdout: expect.stringContaining("triage.yaml:2"),
  });
});

test("a pitfall in triage.yaml is shipped with a warning", async () => {
  await writeFile(join(copy, "triage.yaml"), "runbooks:\n  - { name: recreate-catalog-pod, mode: approve }\n");
  expect((await node("infra/ship-config.mjs")).stderr).toMatch(/^warning: triage.yaml:2: .* nobody may approve/);
});

test("the work role gains the targets that runbooks name, and nothing for a dry run", async () => {
  const machines = "arn:aws:states:eu-west-1:111122223333:stateMachine";
  const passRole = "arn:aws:iam::111122223333:role/repair";
  const rule = (name, mode, action) => ({ name, mode, action, match: { cause: "node.*" } });
  const runbooks = [
    rule("hook", "auto", { type: "webhook", url: "https://example.com", secretParameter: "/a/b", tokenParameter: "c" }),
    rule("document", "approve", { type: "ssm-automation", document: "Repair", passRole }),
    rule("machine", "auto", { type: "step-functions", stateMachineArn: `${machines}:repair` }),
    rule("untried", "dry-run", { type: "step-functions", stateMachineArn: `${machines}:untried` }),
    { name: "recreate-catalog-pod", mode: "auto" },
  ];
  // A new target belongs in this test, with the permissions that its spec asks for.
  const tried = [...ACTION_TYPES, ...runbooks.map(({ action }) => action?.type)];
  expect(RUNBOOK_ACTION_TYPES.filter((type) => !tried.includes(type))).toEqual([]);
  await writeFile(join(copy, "triage.yaml"), JSON.stringify({ runbooks }));
  await node("node_modules/osls/bin/serverless.js", "package");
  const template = await readFile(join(copy, ".serverless/cloudformation-template-update-stack.json"), "utf8");
  const grants = (all) =>
    Object.entries(all).flatMap(([id, { Type, Properties }]) =>
      (Type === "AWS::IAM::Role" ? Properties.Policies[0].PolicyDocument.Statement : []).map(
        ({ Action, Resource }) => `${id} ${Action} ${typeof Resource === "string" ? Resource : resourceName(Resource)}`,
      ),
    );
  expect(grants(JSON.parse(template).Resources).filter((grant) => !grants(resources).includes(grant))).toEqual([
    "WorkRole ssm:GetParameter :parameter/a/b",
    "WorkRole ssm:GetParameter :parameter/c",
    "WorkRole ssm:StartAutomationExecution :document/Repair",
    "WorkRole ssm:StartAutomationExecution :automation-definition/Repair:*",
    "WorkRole ssm:StartAutomationExecution :automation-execution/*",
    "WorkRole ssm:GetAutomationExecution :automation-execution/*",
    `WorkRole iam:PassRole ${passRole}`,
    `WorkRole states:DescribeStateMachine ${machines}:repair`,
    `WorkRole states:StartExecution ${machines}:repair`,
    "WorkRole states:DescribeExecution arn:aws:states:eu-west-1:111122223333:execution:repair:*",
  ]);
});
