import fc from "fast-check";
import { expect, test } from "vitest";
import { KINDS, KINDS_WITH_SPECS } from "../../lib/diagnosis/kinds/index.ts";
import { createDecoder } from "../../lib/intake/decoder.ts";
import { LIMITS, MIB } from "../../lib/intake/limits.ts";
import { splitLists } from "../../lib/intake/list-splitter.ts";
import { compiling } from "../../lib/intake/objects/compiling.ts";
import { keptState } from "../../lib/intake/objects/index.ts";
import { largeLists } from "../../lib/intake/saved/large-lists.ts";
import { readSource } from "../../lib/intake/saved/source.ts";
import * as k from "../support/kube-objects.ts";

const newDecoder = () => createDecoder({ cluster: "east", now: k.START, kinds: KINDS_WITH_SPECS });
const pod = (name: string, app = name) => {
  const running = k.runningPod(name);
  return { ...running, metadata: { ...running.metadata, labels: { app } } };
};

test("a List gives the same items however it is laid out and wherever its chunks end", () => {
  const tricky = fc.string({ unit: fc.constantFrom('"', "\\", "[", "]", "{", "}", ",", '"items":[', "é") });
  const item = fc.oneof(fc.jsonValue(), tricky, fc.record({ items: fc.array(tricky) }));
  const cutUp = fc.property(
    fc.array(item),
    tricky,
    fc.nat(4),
    fc.integer({ min: 1, max: 40 }),
    (items, note, indent, size) => {
      const around = { note, tags: [note], metadata: { items: [1] }, items: [], kind: "List" };
      const text = `${JSON.stringify({ ...around, items }, null, indent)}\n`.repeat(2);
      const found: unknown[] = [];
      const take = (part: string) => void found.push(JSON.parse(part));
      const splitter = splitLists({ item: take, value: take });
      for (let at = 0; at < text.length; at += size) splitter.write(text.slice(at, at + size));
      expect(JSON.stringify(found)).toBe(JSON.stringify([...items, around, ...items, around]));
      expect(splitter.unfinished()).toBe("\n");
    },
  );
  fc.assert(cutUp, { seed: 12, numRuns: 200 });
});

const service = k.object("v1", "Service", "cart", { spec: { selector: { app: "cart" } } });
const bare = ({ kind: _, ...rest }: Record<string, unknown>) => rest;

test.each([
  ["kubectl's List", "presumed", { apiVersion: "v1", items: [pod("a"), pod("b")], kind: "List" }],
  ["pods with Services", true, { items: [service, ...[..."abcde"].map((name) => pod(name))], kind: "List" }],
  ["a typed list", "presumed", { kind: "PodList", metadata: {}, items: [pod("a"), pod("b")].map(bare) }],
  ["a List by selector", undefined, { items: [pod("a", "cart"), pod("b", "cart")], kind: "List" }],
  ["a first page", undefined, { items: [pod("a"), pod("b")], kind: "List", metadata: { continue: "x" } }],
  ["a List with bad items", "presumed", { items: [pod("a"), 5, { kind: "Pod", metadata: {} }], kind: "List" }],
])("item by item, %s reads as it does whole", (_, listed, list) => {
  const [whole, streamed] = [newDecoder(), newDecoder()];
  whole.read(list);
  const lists = largeLists(streamed);
  lists.write(JSON.stringify(list, null, 4));
  lists.end();
  expect([streamed.reading, streamed.passedOver()]).toEqual([whole.reading, whole.passedOver()]);
  expect((streamed.reading.observations[0] as { listed?: unknown }).listed).toBe(listed);
});

const three = JSON.stringify({ items: [pod("a"), pod("c"), pod("b")] });

test.each([
  ["is cut off", three.slice(0, -20), "c", "not valid JSON: it is cut off"],
  ["has a broken item", three.replace('"name":"c"', '"name" "c"'), "b", "not valid JSON"],
])("a List that %s gives its whole items, and proves nothing absent", (_, text, last, reason) => {
  const decoder = newDecoder();
  const lists = largeLists(decoder);
  lists.write(text);
  lists.end();
  expect(decoder.reading.observations.map((one) => [one.object.name, "listed" in one])).toEqual([
    ["a", false],
    [last, false],
  ]);
  expect(decoder.reading.rejected).toMatchObject([{ reason }]);
});

test("an item that never ends is refused", () => {
  const write = () => largeLists(newDecoder()).write(`{"items":["${"x".repeat(LIMITS.itemLength)}`);
  expect(write).toThrow("one object is larger than 32 MiB");
});

test.each([
  ["many lines", "\n"],
  ["one line", ""],
])("a List on %s may be larger than a file that is held whole", { timeout: 120_000 }, async (_, lineBreak) => {
  const count = LIMITS.documentLength / MIB + 3;
  async function* open(): AsyncGenerator<Buffer> {
    yield Buffer.from(`{${lineBreak}"apiVersion":"v1","items":[`);
    for (let n = 0; n < count; n++) yield Buffer.from(`${JSON.stringify(pod(`p${n}`))},${lineBreak}`.padStart(MIB));
    yield Buffer.from(`${JSON.stringify(service)}],"kind":"List"}\n`);
  }
  const decoder = newDecoder();
  await readSource({ name: "pods.json", found: false, open }, decoder);
  expect(decoder.reading.rejected).toEqual([]);
  expect(decoder.reading.observations).toMatchObject(Array(count + 1).fill({ listed: true }));
});

test("schemas that have been compiled keep and refuse the same as before", () => {
  const kinds = compiling(KINDS_WITH_SPECS);
  const context = { cluster: "east", at: k.START };
  const objects = [k.crashingPod("a", k.START), k.node("worker-1"), k.deployment("cart", 2, 1), service];
  for (let n = 0; n < 150; n++) for (const object of objects) keptState(object, context, kinds);
  const keep = KINDS.get("Pod")?.keep;
  expect(keep && kinds.fastest(keep)).not.toBe(keep);
  for (const object of objects) {
    expect(keptState(object, context, kinds)).toStrictEqual(keptState(object, context, KINDS_WITH_SPECS));
  }
  expect(() => keptState({ ...pod("a"), status: { conditions: 5 } }, context, kinds)).toThrow(/conditions/);
});
