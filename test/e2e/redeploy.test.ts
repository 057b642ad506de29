// The real `osls deploy`, run again and again with no script before it.
import { readFile, rm, writeFile } from "node:fs/promises";
import { expect, onTestFinished, test } from "vitest";
import { optionsIn } from "../../infra/options.cjs";
import { dynamoTable } from "../../lib/core/table/dynamo.ts";
import { parseSecrets } from "../../lib/intake/trust/master-secret.ts";
import { storePush } from "../../lib/runtime/config/push.ts";
import { readHistory } from "../../lib/runtime/config/pushes.ts";
import { configSchema, defaultConfig } from "../../lib/runtime/config/schema.ts";
import { startDynamo } from "../../lib/runtime/local/dynamodb.ts";
import { UPLOADED } from "../support/deploy-account.ts";
import { deployProject } from "../support/deploy-project.ts";
import { timeline } from "../support/timeline.ts";

const MASTER_SECRET = "/fleet-triage/prod/master-secret";

async function project() {
  const made = await deployProject();
  onTestFinished(made.close);
  return made;
}

const directoryIn = ({ Resources }) =>
  JSON.parse(
    Resources.StackParameter.Properties.Value["Fn::Join"][1]
      .map((part) => (typeof part === "string" ? part : "set"))
      .join(""),
  );

test("a later deploy ships the config as it is now, and keeps each parameter until it is changed or removed", async () => {
  const { account, deploy, file, template } = await project();
  const channel = () => JSON.parse(atob(template().Resources.ConfigPart0.Properties.Value)).slack.channel;
  const first = {
    senders: "111122223333,arn:aws:sns:eu-west-1:111122223333:events",
    organization: "o-a1b2c3d4e5",
    alarmEmail: "oncall@example.com",
    gatewayUrl: "none",
    slackUrl: "none",
  };
  await writeFile(file("triage.yaml"), 'slack: { channel: "#first" }');
  expect(await deploy(...Object.entries(first).map(([name, value]) => `--param=${name}=${value}`))).toContain(UPLOADED);
  // As the first release left it.
  account.template = JSON.stringify({ ...template(), Metadata: undefined });

  await writeFile(file("triage.yaml"), 'slack: { channel: "#second" }');
  expect(await deploy()).toContain("Keeping alarmEmail=oncall@example.com");
  expect([optionsIn(template()), channel()]).toEqual([first, "#second"]);

  await deploy("--param=alarmEmail=none", "--param=senders=444455556666", "--param=slackUrl=public");
  expect(optionsIn(template())).toEqual({ ...first, senders: "444455556666", alarmEmail: "", slackUrl: "" });

  await rm(file("triage.yaml"));
  expect(await deploy()).toContain("was deployed with triage.yaml");
  expect(channel()).toBe("#second");
}, 240_000);

test("the tokens of a removed stack do not open a new one, and those of a standing one are left alone", async () => {
  const { account, deploy } = await project();
  const left = "a".repeat(43);
  account.parameters.set(MASTER_SECRET, left);
  account.deniesTemplate = true;
  expect(await deploy()).toContain("not allowed to read the template");
  expect([account.template, account.parameters.get(MASTER_SECRET)]).toEqual([undefined, left]);

  account.deniesTemplate = false;
  expect(await deploy()).toContain("Every cluster needs a new token");
  const fresh = account.parameters.get(MASTER_SECRET);
  expect(parseSecrets(fresh)).not.toContain(left);
  expect(await deploy()).toContain(UPLOADED);
  expect(account.parameters.get(MASTER_SECRET)).toBe(fresh);
}, 240_000);

test("a deploy of one function, or without the plugin, is refused", async () => {
  const { osls, deploy, file } = await project();
  expect(await osls("deploy", "function", "-f", "work")).toContain("different configs");
  const service = await readFile(file("serverless.yml"), "utf8");
  await writeFile(file("serverless.yml"), service.replace(/^plugins:\n.*\n/m, ""));
  expect(await deploy()).toMatch(/plugins:\s+- \.\/infra\/redeploy\.cjs/);
}, 240_000);

test("a deploy that would undo a push stops, unless it names that push", async () => {
  const { account, deploy, template } = await project();
  const dynamo = await startDynamo();
  onTestFinished(() => dynamo.close());
  account.env.AWS_ENDPOINT_URL_DYNAMODB = dynamo.endpoint;
  account.template = JSON.stringify({ Resources: { Table: {} } });
  account.parameters.set("/fleet-triage/prod/stack", JSON.stringify({ tableName: dynamo.tableName }));
  const table = dynamoTable(dynamo.client, dynamo.tableName);
  const pushed = { slack: { channel: "#pushed" } };
  await storePush({ ...timeline().ports, table }, await readHistory(table, { config: defaultConfig(), lastPush: 0 }), {
    config: configSchema.parse(pushed),
    source: JSON.stringify(pushed),
    by: "ops",
  });

  expect(await deploy()).toMatch(/Push 1 \(by ops.*would undo it.*--param replacePush=1/s);
  expect(template()).toEqual({ Resources: { Table: {} } });
  expect(await deploy("--param=replacePush=1")).toContain(UPLOADED);
  const { Resources } = template();
  const lastPushOf = (name) => Resources[`${name}LambdaFunction`].Properties.Environment.Variables.LAST_PUSH;
  expect(["Gateway", "Ingest", "Work"].map(lastPushOf)).toEqual(["1", "1", "1"]);
  expect(directoryIn(template())).toMatchObject({ lastPush: 1 });
}, 240_000);

test("a strict account gets nothing public, and queues that fit its quota, even when that can no longer be read", async () => {
  const { account, deploy, file, template } = await project();
  const limits = () => JSON.stringify(template()).match(/(?<="MaximumConcurrency":)\d+/g);
  // As an earlier `init` wrote it.
  const service = await readFile(file("serverless.yml"), "utf8");
  await writeFile(file("serverless.yml"), service.replace(/^ +\w+Url: ""\n/gm, ""));

  account.quota = 10;
  expect(await deploy("--param=gatewayUrl=none", "--param=slackUrl=none")).toContain("2 and 2 instead of 20 and 20");
  account.quota = undefined;
  expect(await deploy()).toMatch(/slackUrl=public` opens it.*lambda:GetAccountSettings/s);

  expect(JSON.stringify(template())).not.toMatch(/FunctionUrl|Lambda::Url|Url5xx|ReservedConcurrent/);
  expect(Object.values(template().Resources).filter(({ Properties }) => Properties?.Principal === "*")).toEqual([]);
  expect(template().Resources.WorkLambdaFunction.Properties.Environment.Variables.FLAGS_FOR_BUTTONS["Fn::Sub"]).toMatch(
    /^--stage prod --region \$\{AWS::Region\}$/,
  );
  expect(limits()).toEqual(["2", "2"]);
  expect(directoryIn(template())).toMatchObject({
    gatewayUrl: "",
    slackUrl: "",
    queueUrl: "set",
    concurrency: { wanted: [20, 20], deployed: [2, 2] },
  });
}, 240_000);
