// Turns each entry of `functions` in settings.json into a function and its role.
const { arnOf, logGroupId, policy, queueId, roleId, SHIPPED_CONFIG } = require("./names.cjs");
const { runbookStatements } = require("./shipped.cjs");
const settings = require("./settings.json");

const POLLING = ["sqs:ReceiveMessage", "sqs:DeleteMessage", "sqs:GetQueueAttributes"];

const join = (...parts) => ({ "Fn::Join": ["", parts] });
const [partition, region, account] = ["Partition", "Region", "AccountId"].map((name) => ({ Ref: `AWS::${name}` }));
const slackToken = (secretsPath) => `${secretsPath}/slack-token`;
const signingSecret = (secretsPath) => `${secretsPath}/slack-signing-secret`;
const masterSecret = (secretsPath) => `${secretsPath}/master-secret`;
const parameterArn = (name) => join("arn:", partition, ":ssm:", region, ":", account, `:parameter${name}`);

/** What an entry's `environment` may name. */
const variables = (secretsPath) => ({
  STACK_NAME: { Ref: "AWS::StackName" },
  DEAD_MAN_URL_PARAMETER: `${secretsPath}/dead-man-url`,
  TABLE_NAME: { Ref: "Table" },
  WORK_QUEUE_URL: { Ref: queueId("work") },
  EVENTS_QUEUE_URL: { Ref: queueId("events") },
  CONFIG_PATH: `/var/task/${SHIPPED_CONFIG}`,
  SLACK_TOKEN_PARAMETER: slackToken(secretsPath),
  SIGNING_SECRET_PARAMETER: signingSecret(secretsPath),
  PAGER_SECRETS_PATH: `${secretsPath}/pagers`,
  TICKET_SECRETS_PATH: `${secretsPath}/tickets`,
  TEAMS_SECRETS_PATH: `${secretsPath}/teams`,
  MASTER_SECRET_PARAMETER: masterSecret(secretsPath),
});

/** What an entry's `allow` may name. */
const targets = (secretsPath) => ({
  deadManUrl: parameterArn(`${secretsPath}/dead-man-url`),
  table: arnOf("Table"),
  trustRows: arnOf("Table"),
  pushRows: arnOf("Table"),
  pauseRows: arnOf("Table"),
  actionRows: arnOf("Table"),
  clusterRows: arnOf("Table"),
  fleetRows: arnOf("Table"),
  dueIndex: join(arnOf("Table"), "/index/due"),
  ...Object.fromEntries(Object.keys(settings.queues).map((name) => [`${name}Queue`, arnOf(queueId(name))])),
  slackToken: parameterArn(slackToken(secretsPath)),
  signingSecret: parameterArn(signingSecret(secretsPath)),
  pagerSecrets: parameterArn(`${secretsPath}/pagers/*`),
  ticketSecrets: parameterArn(`${secretsPath}/tickets/*`),
  teamsSecrets: parameterArn(`${secretsPath}/teams/*`),
  masterSecret: parameterArn(masterSecret(secretsPath)),
});

/** Targets that are only part of their resource. */
const CONDITIONS = {
  trustRows: { "ForAllValues:StringEquals": { "dynamodb:LeadingKeys": ["trust"] } },
  pushRows: { "ForAllValues:StringEquals": { "dynamodb:LeadingKeys": ["pushes"] } },
  pauseRows: { "ForAllValues:StringEquals": { "dynamodb:LeadingKeys": ["pauses"] } },
  actionRows: { "ForAllValues:StringLike": { "dynamodb:LeadingKeys": ["actions#*"] } },
  clusterRows: { "ForAllValues:StringLike": { "dynamodb:LeadingKeys": ["cluster#*"] } },
  fleetRows: {
    "ForAllValues:StringLike": {
      "dynamodb:LeadingKeys": ["clusters", "feeds", "census", "images#*", "workload#*", "backlog#*"],
    },
  },
};

function pick(known, name) {
  if (name in known) return known[name];
  throw new Error(`infra/settings.json names "${name}", which is none of ${Object.keys(known).join(", ")}.`);
}

const queueEvent = ({ name, batchSize, windowSeconds, concurrency }) => ({
  sqs: {
    arn: arnOf(queueId(name)),
    batchSize,
    maximumBatchingWindow: windowSeconds,
    maximumConcurrency: concurrency,
    functionResponseType: "ReportBatchItemFailures",
  },
});

const definition = (name, entry, secretsPath) => ({
  description: entry.description,
  handler: `dist/functions/${name}.handler`,
  timeout: entry.timeoutSeconds,
  memorySize: entry.memoryMb,
  role: roleId(name),
  environment: Object.fromEntries(entry.environment.map((key) => [key, pick(variables(secretsPath), key)])),
  package: {
    patterns: [
      "!**",
      `dist/functions/${name}.mjs`,
      ...(entry.environment.includes("CONFIG_PATH") ? [SHIPPED_CONFIG] : []),
    ],
  },
  events: [entry.queue && queueEvent(entry.queue), entry.schedule && { schedule: entry.schedule }].filter(Boolean),
  ...(entry.url && { url: true }),
});

function role(name, entry, secretsPath) {
  const allow = (Action, Resource, Condition) => ({
    Effect: "Allow",
    Action,
    Resource,
    ...(Condition && { Condition }),
  });
  const statements = [
    allow(["logs:CreateLogStream", "logs:PutLogEvents"], arnOf(logGroupId(name))),
    ...(entry.queue ? [allow(POLLING, arnOf(queueId(entry.queue.name)))] : []),
    ...Object.entries(entry.allow).map(([target, actions]) =>
      allow(actions, pick(targets(secretsPath), target), CONDITIONS[target]),
    ),
    ...(entry.runsRunbooks ? runbookStatements() : []),
  ];
  return {
    Type: "AWS::IAM::Role",
    Properties: {
      AssumeRolePolicyDocument: policy([
        { Effect: "Allow", Principal: { Service: "lambda.amazonaws.com" }, Action: "sts:AssumeRole" },
      ]),
      Policies: [{ PolicyName: name, PolicyDocument: policy(statements) }],
    },
  };
}

async function forEachFunction({ resolveConfigurationProperty }, keyOf, make) {
  const secretsPath = await resolveConfigurationProperty(["custom", "secretsPath"]);
  const entries = Object.entries(settings.functions);
  return Object.fromEntries(entries.map(([name, entry]) => [keyOf(name), make(name, entry, secretsPath)]));
}

exports.functions = (osls) => forEachFunction(osls, (name) => name, definition);
exports.resources = async (osls) => ({ Resources: await forEachFunction(osls, roleId, role) });
exports.CONDITIONS = CONDITIONS;
