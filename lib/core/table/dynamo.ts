import { createHash } from "node:crypto";
import {
  type ConditionalCheckFailedException,
  DeleteItemCommand,
  type DynamoDBClient,
  GetItemCommand,
  PutItemCommand,
  type PutItemInput,
  QueryCommand,
  type QueryInput,
  type QueryOutput,
  UpdateItemCommand,
} from "@aws-sdk/client-dynamodb";
import { days } from "../time.ts";
import {
  checkVersion,
  type Item,
  number,
  ROW_PREFIX,
  rowKey,
  text,
  textOf,
  toItem,
  toRow,
  workItemKey,
} from "./dynamo-items.ts";
import type { DueWorkItem, Row, RowKey, Table, WorkItem, WriteCondition } from "./table.ts";

const DUE_INDEX = "due";
/** A hot index throttles its table, so work items are spread. Never lower this: those in lost shards would not wake. */
const DUE_SHARDS = 4;
/** A lease starts this clock, and a due time stops it, so only an idle work item expires. */
const IDLE_WORK_ITEM_KEPT = days(30);
const CONDITION_FAILED: ConditionalCheckFailedException["name"] = "ConditionalCheckFailedException";

/**
 * The SDK may repeat a write whose answer was lost, so every condition here also holds
 * for the item that the same write has left behind.
 */
export function dynamoTable(client: DynamoDBClient, TableName: string): Table {
  async function pages(input: Omit<QueryInput, "TableName">): Promise<QueryOutput[]> {
    const found: QueryOutput[] = [];
    do {
      const ExclusiveStartKey = found.at(-1)?.LastEvaluatedKey;
      found.push(await client.send(new QueryCommand({ ...input, TableName, ExclusiveStartKey })));
    } while (found.at(-1)?.LastEvaluatedKey);
    return found;
  }

  /** The work item as written, or undefined when the condition fails. */
  async function updateWorkItem(
    partition: string,
    update: string,
    values: Item,
    when?: string,
  ): Promise<Item | undefined> {
    const command = new UpdateItemCommand({
      TableName,
      Key: workItemKey(partition),
      UpdateExpression: update,
      ConditionExpression: when,
      ExpressionAttributeNames: update.includes("#ttl") ? { "#ttl": "ttl" } : undefined,
      ExpressionAttributeValues: values,
      ReturnValues: "ALL_NEW",
    });
    return (await unlessRefused(client.send(command)))?.Attributes;
  }

  async function enqueue(partition: string, revision: string, dueAt: number, when?: string): Promise<void> {
    await updateWorkItem(
      partition,
      "SET v = if_not_exists(v, :v), revision = :revision, dueAt = :dueAt, dueShard = :shard REMOVE #ttl",
      { ":v": number(1), ":revision": text(revision), ":dueAt": number(dueAt), ":shard": number(shardOf(partition)) },
      when,
    );
  }

  async function dueIn(shard: number, time: number): Promise<DueWorkItem[]> {
    const found = await pages({
      IndexName: DUE_INDEX,
      KeyConditionExpression: "dueShard = :shard AND dueAt <= :time",
      ExpressionAttributeValues: { ":shard": number(shard), ":time": number(time) },
    });
    return itemsOf(found).map((item) => ({ partition: textOf(item, "pk"), dueAt: Number(item.dueAt?.N) }));
  }

  return {
    async get<T>(key: RowKey): Promise<Row<T> | undefined> {
      const { Item } = await client.send(new GetItemCommand({ TableName, Key: rowKey(key), ConsistentRead: true }));
      return Item && toRow<T>(Item);
    },

    async query<T>(partition: string, prefix: string, from?: string): Promise<Row<T>[]> {
      const wanted = from === undefined ? rowsStarting(partition, prefix) : rowsFrom(partition, prefix, from);
      return itemsOf(await pages(wanted)).map((item) => toRow<T>(item));
    },

    async count(partition, prefix) {
      const found = await pages({ ...rowsStarting(partition, prefix), Select: "COUNT" });
      return found.reduce((sum, page) => sum + (page.Count ?? 0), 0);
    },

    async put(row, condition) {
      const guard = condition && conditionOf(condition, row.stamp);
      const written = await unlessRefused(client.send(new PutItemCommand({ TableName, Item: toItem(row), ...guard })));
      return written !== undefined;
    },

    async delete(key, upToStamp) {
      const guard = upToStamp !== undefined && {
        ConditionExpression: "attribute_not_exists(stamp) OR stamp <= :last",
        ExpressionAttributeValues: { ":last": text(upToStamp) },
      };
      await unlessRefused(client.send(new DeleteItemCommand({ TableName, Key: rowKey(key), ...guard })));
    },

    async workItem<T>(partition: string): Promise<WorkItem<T> | undefined> {
      const { Item } = await client.send(
        new GetItemCommand({ TableName, Key: workItemKey(partition), ConsistentRead: true }),
      );
      if (!Item) return undefined;
      checkVersion(Item);
      const note = JSON.parse(Item.note?.S ?? "null") ?? undefined;
      return { dueAt: Item.dueAt && Number(Item.dueAt.N), held: Item.heldUntil !== undefined, note };
    },

    enqueue: (partition, revision, now) => enqueue(partition, revision, now),
    enqueueBy: (partition, revision, dueAt) =>
      enqueue(partition, revision, dueAt, "attribute_not_exists(dueAt) OR dueAt > :dueAt"),

    async lease(partition, holder, now, until) {
      const workItem = await updateWorkItem(
        partition,
        "SET holder = :holder, heldUntil = :until, #ttl = :ttl",
        {
          ":holder": text(holder),
          ":until": number(until),
          ":now": number(now),
          ":ttl": number(Math.ceil((until + IDLE_WORK_ITEM_KEPT) / 1000)),
        },
        "dueAt <= :now AND (attribute_not_exists(heldUntil) OR heldUntil <= :now OR holder = :holder)",
      );
      if (!workItem) return undefined;
      checkVersion(workItem);
      return { partition, holder, revision: textOf(workItem, "revision") };
    },

    // `holder` stays on the item, so that a repeated release still knows its own lease.
    async release({ partition, holder, revision }, dueAt, note = null) {
      const mine = { ":holder": text(holder) };
      const released = await updateWorkItem(
        partition,
        dueAt === undefined
          ? "SET note = :note REMOVE heldUntil, dueAt"
          : "SET note = :note, dueAt = :dueAt REMOVE heldUntil, #ttl",
        {
          ...mine,
          ":revision": text(revision),
          ":note": text(JSON.stringify(note)),
          ...(dueAt !== undefined && { ":dueAt": number(dueAt) }),
        },
        "holder = :holder AND revision = :revision",
      );
      if (released) return "released";
      return (await updateWorkItem(partition, "REMOVE heldUntil", mine, "holder = :holder")) ? "enqueued" : "lost";
    },

    async due(time) {
      return (await Promise.all(Array.from({ length: DUE_SHARDS }, (_, shard) => dueIn(shard, time)))).flat();
    },
  };
}

const shardOf = (partition: string): number => createHash("sha256").update(partition).digest().readUInt8() % DUE_SHARDS;

const itemsOf = (pages: QueryOutput[]): Item[] => pages.flatMap((page) => page.Items ?? []);

const rowsStarting = (partition: string, prefix: string): Omit<QueryInput, "TableName"> => ({
  KeyConditionExpression: "pk = :partition AND begins_with(sk, :prefix)",
  ExpressionAttributeValues: { ":partition": text(partition), ":prefix": text(ROW_PREFIX + prefix) },
  ConsistentRead: true,
});

/** `from` starts with `prefix`. Keys sort as UTF-8, in which no character comes after the one that ends the range. */
const rowsFrom = (partition: string, prefix: string, from: string): Omit<QueryInput, "TableName"> => ({
  KeyConditionExpression: "pk = :partition AND sk BETWEEN :first AND :last",
  ExpressionAttributeValues: {
    ":partition": text(partition),
    ":first": text(ROW_PREFIX + from),
    ":last": text(`${ROW_PREFIX}${prefix}\u{10ffff}`),
  },
  ConsistentRead: true,
});

function conditionOf(condition: WriteCondition, ownStamp: string | undefined): Partial<PutItemInput> {
  const expected = condition.if === "unchanged" ? condition.stamp : undefined;
  const clauses = [expected === undefined ? "attribute_not_exists(pk)" : "stamp = :expected"];
  const values: Item = expected === undefined ? {} : { ":expected": text(expected) };
  if (ownStamp !== undefined) {
    clauses.push(condition.if === "newer" ? "attribute_not_exists(stamp) OR stamp <= :own" : "stamp = :own");
    values[":own"] = text(ownStamp);
  }
  return {
    ConditionExpression: clauses.join(" OR "),
    ExpressionAttributeValues: Object.keys(values).length > 0 ? values : undefined,
  };
}

async function unlessRefused<T>(write: Promise<T>): Promise<T | undefined> {
  try {
    return await write;
  } catch (error) {
    if (error instanceof Error && error.name === CONDITION_FAILED) return undefined;
    throw error;
  }
}
