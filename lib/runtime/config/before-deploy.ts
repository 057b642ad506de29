// What infra/redeploy.cjs asks before a deploy, which takes the place of every push so far.
import { DynamoDBClient, type DynamoDBClientConfig } from "@aws-sdk/client-dynamodb";
import { dynamoTable } from "../../core/table/dynamo.ts";
import type { Table } from "../../core/table/table.ts";
import { changedSections } from "./push.ts";
import { configInForce, contentOf, listPushes, type Push } from "./pushes.ts";
import { parseConfig } from "./read.ts";
import type { Config } from "./schema.ts";

export interface PushesAtDeploy {
  /** The number of the newest push. */
  newest: number;
  /** The push in force, if the config to be deployed differs from it. */
  undone?: Push;
}

export async function pushesAtDeploy(table: Table, lastPush: number, config: Config): Promise<PushesAtDeploy> {
  const pushes = (await listPushes(table)) ?? [];
  const newest = Math.max(lastPush, pushes[0]?.number ?? 0);
  const { push } = await configInForce(table, { config, lastPush }, pushes);
  if (!push) return { newest };
  // Read afresh, since this release may have other defaults than the one that pushed it.
  const pushed = parseConfig((await contentOf(table, push))?.source ?? "", "the push").config;
  return pushed && changedSections(pushed, config).length === 0 ? { newest } : { newest, undone: push };
}

export const tableNamed = (name: string, client: DynamoDBClientConfig): Table =>
  dynamoTable(new DynamoDBClient(client), name);

export { fittedConcurrency } from "../aws/concurrency.ts";
