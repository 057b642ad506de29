import { randomUUID } from "node:crypto";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { version } from "../../../package.json";
import type { ConfigPort } from "../../config/port.ts";
import { builtFrom } from "../../config/port.ts";
import { NO_LOG } from "../../core/ports.ts";
import { dynamoTable } from "../../core/table/dynamo.ts";
import type { Table } from "../../core/table/table.ts";
import { seconds } from "../../core/time.ts";
import type { Catalogue } from "../../diagnosis/causes/catalogue.ts";
import { createCatalogue } from "../../diagnosis/causes/catalogue.ts";
import { type IncidentJson, incidentJson } from "../../incidents/incident-json.ts";
import { listIncidents } from "../../incidents/list-incidents.ts";
import { MASTER_SECRET, newSecret } from "../../intake/trust/master-secret.ts";
import { channelsOf } from "../../notify/policy/routes.ts";
import type { SlackEntry } from "../../notify/sinks/slack/port.ts";
import { followConfig } from "../config/follow.ts";
import type { Config } from "../config/schema.ts";
import { type LocalDynamo, startDynamo } from "./dynamodb.ts";
import { type FunctionLog, type RunningFunction, runFunction } from "./functions.ts";
import { LOCAL_PATH } from "./loopback.ts";
import { startPagers } from "./pagers.ts";
import { peopleOf, usersOf } from "./people.ts";
import { enforceRoles } from "./roles.ts";
import { runbookSecrets } from "./runbook-secrets.ts";
import type { RunningStack } from "./running.ts";
import { type Settings, settings } from "./settings.ts";
import { type SlackFake, startSlackFake } from "./slack-fake/index.ts";
import { type LocalSqs, startSqs } from "./sqs.ts";
import { startSsm } from "./ssm.ts";
import { startTicketsAndTeams } from "./tickets-and-teams.ts";
import type { SlackUsers } from "./web/actions.ts";
import { startWeb } from "./web/index.ts";

const TOKEN_PARAMETER = `${LOCAL_PATH}/slack-token`;
const SIGNING_SECRET_PARAMETER = `${LOCAL_PATH}/slack-signing-secret`;
const MASTER_SECRET_PARAMETER = `${LOCAL_PATH}/${MASTER_SECRET}`;
const PAGER_SECRETS_PATH = `${LOCAL_PATH}/pagers`;

export interface LocalStackOptions {
  config: Config;
  /** With a token, the fake passes each call on to Slack itself. */
  slackToken?: string;
  /** By pager. One that has none gets a stand-in, so that a trial rings nobody. */
  pagerSecrets?: Record<string, string>;
  settings?: Settings;
  /** The time between sweeps, if not the short local one. */
  scheduleEvery?: number;
  onLog(log: FunctionLog): void;
  onMetrics?(line: object): void;
}

export interface Stack extends RunningStack {
  sqs: LocalSqs;
  dynamo: LocalDynamo;
  functions: Record<string, RunningFunction>;
  table: Table;
  masterSecret: string;
  /** Clicks and commands, as a person in Slack would give them. */
  users: SlackUsers;
  slack: SlackFake;
  messages(): SlackEntry[];
  incidents(): Promise<IncidentJson[]>;
  close(): Promise<void>;
}

type Stop = () => unknown;

/** The whole deployment on loopback ports, in memory. */
export async function startStack(options: LocalStackOptions): Promise<Stack> {
  const stops: Stop[] = [];
  async function close(): Promise<void> {
    for (const stop of stops.splice(0).reverse()) await stop();
  }
  try {
    return { ...(await startParts(options, stops)), close };
  } catch (error) {
    await close();
    throw error;
  }
}

async function startParts(options: LocalStackOptions, stops: Stop[]): Promise<Omit<Stack, "close">> {
  const { config, slackToken, scheduleEvery, onLog, onMetrics } = options;
  const { queues, functions } = options.settings ?? settings;
  function owned<T extends { close: Stop }>(part: T): T {
    stops.push(() => part.close());
    return part;
  }

  const directory = await mkdtemp(join(tmpdir(), "fleet-triage-config-"));
  stops.push(() => rm(directory, { recursive: true, force: true }));
  const configPath = join(directory, "config.json");
  const ownSecrets = new Map(Object.entries(options.pagerSecrets ?? {}));
  const standIns = owned(await startPagers(config.pagers.filter(({ name }) => !ownSecrets.has(name))));
  const pagerSecrets = [...ownSecrets, ...standIns.secrets];
  const pagers = [...config.pagers.filter(({ name }) => ownSecrets.has(name)), ...standIns.pagers];
  const elsewhere = owned(await startTicketsAndTeams(config));
  await writeFile(configPath, JSON.stringify({ ...config, pagers, tickets: elsewhere.tickets }));

  const dynamo = owned(await startDynamo());
  const table = dynamoTable(dynamo.client, dynamo.tableName);
  let inForce = config;
  const token = `xoxb-${randomUUID()}`;
  const forwardTo = slackToken ? { token: slackToken } : undefined;
  const lookForPush = (): Promise<unknown> => catalogue().catch(() => undefined);
  const workspace = { channels: channelsOf(config), people: peopleOf(config) };
  const fake = owned(await startSlackFake({ ...workspace, token, forwardTo, beforeCall: lookForPush }));
  // The parts that are not functions follow pushes too. The functions log the same troubles.
  const pushes = followConfig({ table, now: Date.now, log: NO_LOG }, { config, lastPush: 0 }, 0);
  const catalogue: ConfigPort<Catalogue> = builtFrom(pushes, (pushed) => {
    inForce = pushed;
    fake.add(channelsOf(pushed), peopleOf(pushed));
    return createCatalogue(pushed);
  });
  const timer = setInterval(lookForPush, seconds(2));
  stops.push(() => clearInterval(timer));
  const signingSecret = randomUUID();
  const masterSecret = newSecret();
  const parameters = new Map([
    ...runbookSecrets(config),
    [TOKEN_PARAMETER, token],
    [SIGNING_SECRET_PARAMETER, signingSecret],
    [MASTER_SECRET_PARAMETER, masterSecret],
  ]);
  for (const [name, secret] of pagerSecrets) parameters.set(`${PAGER_SECRETS_PATH}/${name}`, secret);
  for (const [name, secret] of elsewhere.secrets) parameters.set(`${LOCAL_PATH}/${name}`, secret);
  const ssm = owned(await startSsm(parameters));
  const sqs = owned(await startSqs(queues));
  for (const [service, { server }] of Object.entries({ ssm, sqs, dynamodb: dynamo })) {
    enforceRoles(server, service, functions);
  }

  const endpoints = {
    AWS_ENDPOINT_URL_DYNAMODB: dynamo.endpoint,
    AWS_ENDPOINT_URL_SSM: ssm.endpoint,
    // For every other service too, so that no call can reach AWS.
    AWS_ENDPOINT_URL: sqs.endpoint,
    SLACK_API_URL: fake.apiUrl,
    HAS_STAND_INS: "true",
  };
  const variables = {
    STACK_NAME: "fleet-triage-local",
    DEAD_MAN_URL_PARAMETER: `${LOCAL_PATH}/dead-man-url`,
    TABLE_NAME: dynamo.tableName,
    WORK_QUEUE_URL: sqs.queue("work").url,
    EVENTS_QUEUE_URL: sqs.queue("events").url,
    CONFIG_PATH: configPath,
    SLACK_TOKEN_PARAMETER: TOKEN_PARAMETER,
    SIGNING_SECRET_PARAMETER,
    MASTER_SECRET_PARAMETER,
    PAGER_SECRETS_PATH,
    TICKET_SECRETS_PATH: `${LOCAL_PATH}/tickets`,
    TEAMS_SECRETS_PATH: `${LOCAL_PATH}/teams`,
  };
  const running: Record<string, RunningFunction> = {};
  for (const [name, entry] of Object.entries(functions)) {
    running[name] = owned(
      await runFunction(name, entry, { sqs, endpoints, variables, scheduleEvery, onLog, onMetrics }),
    );
  }

  // What infra/directory.cjs writes for a deployment.
  const addresses = { queueUrl: variables.EVENTS_QUEUE_URL, gatewayUrl: running.gateway?.url ?? "" };
  const own = { tableName: dynamo.tableName, workQueueUrl: variables.WORK_QUEUE_URL, configParts: 1, release: version };
  parameters.set(`${LOCAL_PATH}/stack`, JSON.stringify({ ...addresses, ...own }));
  parameters.set(`${LOCAL_PATH}/config/0`, Buffer.from(JSON.stringify(config)).toString("base64"));

  const messages = (): SlackEntry[] => fake.entries();
  const incidents = async (): Promise<IncidentJson[]> =>
    (await listIncidents(table, await catalogue())).map(incidentJson);
  const users = usersOf(fake, { requestUrl: running.slack?.url ?? "", signingSecret }, () => inForce);
  const web = owned(
    await startWeb({ messages, incidents, pages: () => [...standIns.entries(), ...elsewhere.entries()], users }),
  );
  const urls = {
    ...addresses,
    webUrl: web.url,
    ssmEndpoint: ssm.endpoint,
    dynamoEndpoint: dynamo.endpoint,
    slackApiUrl: fake.apiUrl,
  };
  return { ...urls, slack: fake, sqs, dynamo, table, masterSecret, functions: running, users, messages, incidents };
}
