import { randomBytes, randomUUID } from "node:crypto";
import { DynamoDBClient, GetItemCommand, PutItemCommand } from "@aws-sdk/client-dynamodb";
import { afterAll, describe, expect, test } from "vitest";
import { loopbackClient } from "../../../lib/core/aws/loopback-client.ts";
import { dynamoTable } from "../../../lib/core/table/dynamo.ts";
import { rowKey, workItemKey } from "../../../lib/core/table/dynamo-items.ts";
import { memoryTable } from "../../../lib/core/table/memory.ts";
import { RECORD_VERSION } from "../../../lib/core/table/table.ts";
import { startDynamo } from "../../../lib/runtime/local/dynamodb.ts";

const dynamo = await startDynamo();
afterAll(() => dynamo.close());

/** Sends every request twice and hears only the second answer, as the SDK does when the first is lost. */
function repeatingClient() {
  const client = new DynamoDBClient(loopbackClient(dynamo.endpoint));
  const twice = (next) => async (args) => {
    await next(args).catch(() => {});
    return next(args);
  };
  client.middlewareStack.add(twice, { step: "finalizeRequest" });
  return client;
}

describe.each([
  ["memory", memoryTable()],
  ["DynamoDB", dynamoTable(dynamo.client, dynamo.tableName)],
  ["DynamoDB with every request repeated", dynamoTable(repeatingClient(), dynamo.tableName)],
])("%s", (_name, table) => {
  const fresh = () => ({ partition: randomUUID(), sort: "a#1" });
  const dueAt = async (partition, time) =>
    (await table.due(time)).find((workItem) => workItem.partition === partition)?.dueAt;

  test("a row comes back as it was stored, until it is deleted", async () => {
    const key = fresh();
    const value = { text: "é\u0000😀", empty: "", list: [1.5, null, {}], big: 2 ** 60 };
    const row = { ...key, value, stamp: "s1", expiresAt: 1_700_000_000_123, version: 2 };
    expect(await table.get(key)).toBeUndefined();
    expect(await table.put(row)).toBe(true);
    expect(await table.get(key)).toEqual(row);
    await table.delete(key);
    expect(await table.get(key)).toBeUndefined();
  });

  test("a delete up to a stamp leaves a row with a later one", async () => {
    const key = fresh();
    await table.delete(key, "b");
    await table.put({ ...key, value: 1, stamp: "c" });
    await table.delete(key, "b~");
    expect((await table.get(key))?.value).toBe(1);
    await table.delete(key, "c");
    expect(await table.get(key)).toBeUndefined();
  });

  test("a query gives the rows with its prefix, and never the work item or another partition", async () => {
    const { partition } = fresh();
    const sorts = ["", "a#1", "a#2", "ab", "head"];
    for (const sort of sorts) await table.put({ partition, sort, value: sort });
    await table.put({ ...fresh(), value: "elsewhere" });
    await table.enqueue(partition, "r1", 10);
    const values = async (prefix) => (await table.query(partition, prefix)).map((row) => row.value).sort();
    expect(await values("a#")).toEqual(["a#1", "a#2"]);
    expect(await values("")).toEqual(sorts);
    expect([await table.count(partition, "a"), await table.count(partition, "z")]).toEqual([3, 0]);
  });

  test("a query can start part of the way through its prefix", async () => {
    const { partition } = fresh();
    for (const sort of ["a#!1", "a#!2", "a#!2x", "a#Pod", "a#😀", "a$", "a-b#!3", "b#!3"])
      await table.put({ partition, sort, value: sort });
    const found = await table.query(partition, "a#", "a#!2");
    expect(found.map((row) => row.value).sort()).toEqual(["a#!2", "a#!2x", "a#Pod", "a#😀"]);
  });

  test("a query and a count go on past one megabyte", async () => {
    const { partition } = fresh();
    for (let n = 0; n < 7; n++)
      await table.put({ partition, sort: `big#${n}`, value: randomBytes(300_000).toString("hex") });
    expect((await table.query(partition, "big#")).length).toBe(7);
    expect(await table.count(partition, "big#")).toBe(7);
  });

  test("`newer` keeps the greatest stamp, and a repeat succeeds", async () => {
    const key = fresh();
    const results = [];
    for (const stamp of ["2", "1", "3", "3", "2"]) {
      results.push(await table.put({ ...key, value: stamp, stamp }, { if: "newer" }));
    }
    expect(results).toEqual([true, false, true, true, false]);
    expect((await table.get(key)).value).toBe("3");
  });

  test("`unchanged` needs the stamp that was read, or no row", async () => {
    const key = fresh();
    const put = (stamp, read) => table.put({ ...key, value: stamp, stamp }, { if: "unchanged", stamp: read });
    expect(await put("a", "never-stored")).toBe(false);
    expect([await put("a", undefined), await put("a", undefined), await put("b", undefined)]).toEqual([
      true,
      true,
      false,
    ]);
    expect([await put("b", "a"), await put("b", "a"), await put("c", "a")]).toEqual([true, true, false]);
    expect((await table.get(key)).value).toBe("b");
  });

  test("of several workers, one gets the lease", async () => {
    const { partition } = fresh();
    await table.enqueue(partition, "r1", 10);
    const leases = await Promise.all(["a", "b", "c"].map((holder) => table.lease(partition, holder, 10, 20)));
    expect(leases.filter(Boolean)).toEqual([{ partition, holder: expect.any(String), revision: "r1" }]);
  });

  test("a work item is leased only when it is due", async () => {
    const { partition } = fresh();
    expect(await table.lease(partition, "a", 10, 20)).toBeUndefined();
    await table.enqueue(partition, "r1", 10);
    expect(await table.release(await table.lease(partition, "a", 10, 99), 50)).toBe("released");
    expect([await dueAt(partition, 49), await dueAt(partition, 50)]).toEqual([undefined, 50]);
    expect(await table.lease(partition, "b", 49, 99)).toBeUndefined();
    expect(await table.release(await table.lease(partition, "b", 50, 99), undefined)).toBe("released");
    expect(await dueAt(partition, 1000)).toBeUndefined();
    expect(await table.lease(partition, "c", 1000, 2000)).toBeUndefined();
  });

  test("a work item that is wanted by some time is brought forward, and never put off", async () => {
    const { partition } = fresh();
    const times = [];
    for (const time of [50, 70, 30]) {
      await table.enqueueBy(partition, `by-${time}`, time);
      times.push(await dueAt(partition, 99));
    }
    expect(times).toEqual([50, 50, 30]);
    expect(await table.lease(partition, "a", 29, 99)).toBeUndefined();
    expect(await table.lease(partition, "a", 30, 99)).toBeDefined();
  });

  test("a work item shows its due time, whether it is held, and the note of its last release", async () => {
    const { partition } = fresh();
    expect(await table.workItem(partition)).toBeUndefined();
    await table.enqueue(partition, "r1", 10);
    const lease = await table.lease(partition, "a", 10, 99);
    expect(await table.workItem(partition)).toEqual({ dueAt: 10, held: true });
    await table.release(lease, undefined, { steady: [1] });
    expect(await table.workItem(partition)).toEqual({ held: false, note: { steady: [1] } });
    await table.enqueue(partition, "r2", 20);
    expect(await table.workItem(partition)).toEqual({ dueAt: 20, held: false, note: { steady: [1] } });
    await table.release(await table.lease(partition, "b", 20, 99), 50);
    expect(await table.workItem(partition)).toEqual({ dueAt: 50, held: false });
  });

  test("a work item that was enqueued during a lease stays due", async () => {
    const { partition } = fresh();
    await table.enqueue(partition, "r1", 10);
    const lease = await table.lease(partition, "a", 10, 99);
    await table.enqueue(partition, "r2", 11);
    expect(await table.lease(partition, "b", 12, 99)).toBeUndefined();
    expect(await table.release(lease, undefined)).toBe("enqueued");
    expect(await dueAt(partition, 12)).toBe(11);
    expect(await table.lease(partition, "b", 12, 99)).toMatchObject({ revision: "r2" });
  });

  test("a lapsed lease passes on, and its old holder changes nothing", async () => {
    const { partition } = fresh();
    await table.enqueue(partition, "r1", 10);
    const lapsed = await table.lease(partition, "a", 10, 20);
    expect(await table.lease(partition, "b", 19, 30)).toBeUndefined();
    expect(await table.lease(partition, "b", 20, 30)).toBeDefined();
    expect(await table.release(lapsed, undefined)).toBe("lost");
    expect(await dueAt(partition, 21)).toBe(10);
    expect(await table.lease(partition, "c", 21, 40)).toBeUndefined();
  });

  test("due work items are found in every shard", async () => {
    const partitions = Array.from({ length: 24 }, (_, n) => `spread-${n}`);
    await Promise.all(partitions.map((partition) => table.enqueue(partition, "r1", 5)));
    expect((await table.due(5)).map((workItem) => workItem.partition).sort()).toEqual(partitions.sort());
  });
});

describe("DynamoDB items", () => {
  const { client, tableName: TableName } = dynamo;
  const table = dynamoTable(client, TableName);

  test("carry their version, and expire in seconds", async () => {
    const key = { partition: "expiring", sort: "a" };
    await table.put({ ...key, value: 1, expiresAt: 1_700_000_000_001 });
    const { Item } = await client.send(new GetItemCommand({ TableName, Key: rowKey(key) }));
    expect(Item).toMatchObject({ v: { N: "1" }, ttl: { N: "1700000001" } });
  });

  test("hold a long value packed, and give it back as it was", async () => {
    const row = { partition: "packed", sort: "é#1", stamp: "s1", value: Array(200).fill("é\u0000😀\ud800") };
    await table.put(row);
    const { Item } = await client.send(new GetItemCommand({ TableName, Key: rowKey(row) }));
    expect(Item.packed.B.length).toBeLessThan(100);
    expect(await table.query("packed", "")).toEqual([row]);
  });

  test("from a newer release are refused", async () => {
    const key = { partition: "future", sort: "a" };
    const v = { N: String(RECORD_VERSION + 1) };
    for (const Key of [rowKey(key), workItemKey("future")]) {
      await client.send(new PutItemCommand({ TableName, Item: { ...Key, v } }));
    }
    await table.enqueue("future", "r1", 100);
    await expect(table.get(key)).rejects.toThrow(`record version ${v.N}`);
    await expect(table.query("future", "")).rejects.toThrow(`record version ${v.N}`);
    await expect(table.lease("future", "a", 100, 200)).rejects.toThrow(`record version ${v.N}`);
  });
});
