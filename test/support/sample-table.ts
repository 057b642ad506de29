import { readFileSync } from "node:fs";
import { PutItemCommand } from "@aws-sdk/client-dynamodb";
import { onTestFinished } from "vitest";
import { concurrently } from "../../lib/core/concurrently.ts";
import { dynamoTable } from "../../lib/core/table/dynamo.ts";
import type { Item } from "../../lib/core/table/dynamo-items.ts";
import type { Table } from "../../lib/core/table/table.ts";
import { startDynamo } from "../../lib/runtime/local/dynamodb.ts";

/** What a release left in its table, by its folder in test/samples. */
export const sampleItems = (sample: string): Item[] =>
  readFileSync(new URL(`../samples/${sample}/table.jsonl`, import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line, (key, value) => (key === "B" ? Buffer.from(value, "base64") : value)));

/** A local DynamoDB that holds them until the test ends. */
export async function sampleTable(sample: string): Promise<Table> {
  const { client, tableName, close } = await startDynamo();
  onTestFinished(close);
  await concurrently(sampleItems(sample), (Item) => client.send(new PutItemCommand({ TableName: tableName, Item })));
  return dynamoTable(client, tableName);
}
