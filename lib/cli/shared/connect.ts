import { randomUUID } from "node:crypto";
import type { CloudWatchClientConfig } from "@aws-sdk/client-cloudwatch";
import { DynamoDBClient, type DynamoDBClientConfig } from "@aws-sdk/client-dynamodb";
import type { SNSClientConfig } from "@aws-sdk/client-sns";
import { SQSClient, type SQSClientConfig } from "@aws-sdk/client-sqs";
import { SSMClient, type SSMClientConfig } from "@aws-sdk/client-ssm";
import * as z from "zod";
import { clientOptions } from "../../core/aws/client-options.ts";
import { loopbackClient, silenceSdkNotice } from "../../core/aws/loopback-client.ts";
import { type Parameters, parametersUnder } from "../../core/aws/parameters.ts";
import { messageOf } from "../../core/error-message.ts";
import { InputError } from "../../core/input-error.ts";
import type { BasePorts } from "../../core/ports.ts";
import { dynamoTable } from "../../core/table/dynamo.ts";
import { sendAll } from "../../runtime/aws/send-batches.ts";
import { encodeWakeUp } from "../../runtime/aws/wake-ups.ts";
import { type ConfigHistory, readHistory } from "../../runtime/config/pushes.ts";
import type { Config } from "../../runtime/config/schema.ts";
import { LOCAL_PATH } from "../../runtime/local/loopback.ts";
import { type RunningStack, runningStacks } from "../../runtime/local/running.ts";
import type { StackOptions } from "./options.ts";
import { warn } from "./terminal.ts";

/** A stack as a command sees it. Its clients keep no process alive, so there is nothing to close. */
export interface Connection extends BasePorts {
  /** The one in force, whether it was pushed or deployed. */
  config: Config;
  history: ConfigHistory;
  /** Why pushes could not be looked for. */
  historyError?: string;
  /** The version that it runs. The first release did not say. */
  release?: string;
  local: boolean;
  /** Where its parameters are. */
  path: string;
  parameters: Parameters;
  ssm: SSMClient;
  sqs: SQSClient;
  dynamodb: DynamoDBClient;
  tableName: string;
  queueUrl: string;
  workQueueUrl: string;
  /** Empty where it is switched off, and so is `slackUrl`, which earlier releases did not give. */
  gatewayUrl: string;
  slackUrl?: string;
  /** Instances for each queue: those that the settings ask for, and those that the account's quota left room for. */
  concurrency: { wanted: number[]; deployed: number[] };
  /** Absent for a local stack. Only the clients' settings, as most commands need not load those SDKs. */
  alarms?: { topicArn: string; client: SNSClientConfig & CloudWatchClientConfig };
  /** Absent for Slack itself. */
  slackApiUrl?: string;
  /** Absent for a local stack. */
  deployment?: { stage: string; region: string };
}

interface Whereabouts extends Pick<Connection, "deployment" | "path" | "slackApiUrl"> {
  name: string;
  clients: {
    ssm: SSMClientConfig;
    dynamodb: DynamoDBClientConfig;
    sqs: SQSClientConfig;
    alarms?: SNSClientConfig & CloudWatchClientConfig;
  };
}

/** The `stack` parameter, which infra/directory.cjs writes. */
const directorySchema = z.object({
  tableName: z.string(),
  queueUrl: z.string(),
  workQueueUrl: z.string(),
  gatewayUrl: z.string(),
  slackUrl: z.string().optional(),
  concurrency: z
    .object({ wanted: z.array(z.int()), deployed: z.array(z.int()) })
    .default({ wanted: [20, 20], deployed: [20, 20] }),
  alarmTopicArn: z.string().optional(),
  configParts: z.int().min(1),
  release: z.string().optional(),
  lastPush: z.int().default(0),
});

/** Only `doctor` goes on `despiteTable`, with the deployed config, since a table that does not answer is what it reports. */
export async function connect(options: StackOptions, { despiteTable = false } = {}): Promise<Connection> {
  const local = options.stage === undefined && options.region === undefined;
  const { name, path, clients, slackApiUrl, deployment } = local
    ? onThisMachine(await chooseLocal(options.local))
    : deployed(options);
  silenceSdkNotice();
  const ssm = new SSMClient(clients.ssm);
  const parameters = parametersUnder(ssm, path);
  const found = await parameters.get("stack");
  if (!found) throw new InputError(`there is no ${name}; check --stage, --region and your AWS account, or deploy it`);
  const { configParts, lastPush, alarmTopicArn, ...addresses } = directorySchema.parse(JSON.parse(found));
  const { tableName, workQueueUrl } = addresses;

  let config = "";
  for (let part = 0; part < configParts; part++) config += await parameters.require(`config/${part}`);
  const sqs = new SQSClient(clients.sqs);
  const dynamodb = new DynamoDBClient(clients.dynamodb);
  const table = dynamoTable(dynamodb, tableName);
  const shipped = { config: JSON.parse(Buffer.from(config, "base64").toString()), lastPush };
  let historyError: string | undefined;
  const history = await readHistory(table, shipped).catch((error): ConfigHistory => {
    if (!despiteTable) throw error;
    historyError = messageOf(error);
    return { config: shipped.config, deployed: shipped, pushes: [], damaged: [], isLost: false };
  });
  return {
    table,
    wake: (wakeUps) => sendAll(sqs, workQueueUrl, wakeUps.map(encodeWakeUp)),
    now: Date.now,
    token: randomUUID,
    log: { info: warn, warn, error: warn },
    path,
    parameters,
    ssm,
    sqs,
    dynamodb,
    ...addresses,
    slackApiUrl,
    alarms: alarmTopicArn && clients.alarms ? { topicArn: alarmTopicArn, client: clients.alarms } : undefined,
    config: history.config,
    history,
    historyError,
    local,
    deployment,
  };
}

/** The defaults are those of serverless.yml. */
function deployed({ stage = "prod", region = process.env.AWS_REGION || "us-east-1" }: StackOptions): Whereabouts {
  if (!/^[a-zA-Z0-9-]+$/.test(stage)) throw new InputError(`a stage is letters, digits and hyphens; "${stage}" is not`);
  if (!/^[a-z]+(-[a-z]+)+-\d+$/.test(region)) throw new InputError(`"${region}" is not a region such as eu-west-1`);
  const client = { ...clientOptions, region };
  return {
    name: `fleet-triage stack of stage ${stage} in ${region}`,
    deployment: { stage, region },
    path: `/fleet-triage/${stage}`,
    slackApiUrl: process.env.SLACK_API_URL,
    clients: { ssm: client, dynamodb: client, sqs: client, alarms: client },
  };
}

const onThisMachine = ({ ssmEndpoint, dynamoEndpoint, queueUrl, slackApiUrl }: RunningStack): Whereabouts => ({
  name: `local stack at ${ssmEndpoint}`,
  path: LOCAL_PATH,
  slackApiUrl,
  clients: {
    ssm: loopbackClient(ssmEndpoint),
    dynamodb: loopbackClient(dynamoEndpoint),
    sqs: loopbackClient(new URL(queueUrl).origin),
  },
});

async function chooseLocal(address: string | undefined): Promise<RunningStack> {
  const portOf = (url: string): string | undefined => (URL.canParse(url) ? new URL(url).port : undefined);
  const isAsked = (stack: RunningStack): boolean =>
    address === undefined || Object.values(stack).some((url) => portOf(url) === portOf(address));
  const stacks = (await runningStacks()).filter(isAsked);
  const [only] = stacks;
  if (only && stacks.length === 1) return only;
  if (only) {
    const urls = stacks.map(({ gatewayUrl }) => gatewayUrl).join("\n");
    throw new InputError(`several local stacks are running; choose with --local:\n${urls}`);
  }
  if (address !== undefined) throw new InputError(`no local stack is running at ${address}`);
  throw new InputError(
    "no local stack is running; start one with `triage local`, or give --stage or --region for a deployed one",
  );
}
