import { readFileSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { toRow } from "../lib/core/table/dynamo-items.ts";
import { RECORD_VERSION, type Row } from "../lib/core/table/table.ts";
import { NO_FAULTS } from "./support/faults/fault-windows.ts";
import { fleetStory, shortStory } from "./support/faults/fleet-story.ts";
import { runWorld } from "./support/faults/world.ts";
import { sampleItems } from "./support/sample-table.ts";
import { breakingChanges, formatFiles, misfits, parseShapes, printShapes, shapesOf } from "./support/stored-shapes.ts";

const PIN = new URL("./stored-format-1.txt", import.meta.url);

const WHAT_TO_DO = `A type in a format-1.ts or format-2.ts no longer describes what deployed tables hold.
- To store something more, add an optional field or a new rowKind to that file. That passes this test as it stands.
- To rename or retype a field in the code, put that file back and open the rows with convertedRows.
- To add a word to a list of words, make sure that the last release can meet it after a rollback. Then replace that
  field's line in test/stored-format-1.txt with the one below.
- Anything else needs format 3: raise RECORD_VERSION, write a format-3.ts, and go on reading formats 1 and 2.
Before a release, run this test with PIN_FORMAT=1, which pins what has been added.
`;

const files = formatFiles();
const shapes = shapesOf(files.map(({ source }) => source));

test("formats 1 and 2 have only gained optional fields and new kinds of row", () => {
  const pinned = parseShapes(readFileSync(PIN, "utf8"));
  expect(RECORD_VERSION).toBe(2);
  expect(breakingChanges(pinned, shapes), WHAT_TO_DO).toEqual([]);
  if (process.env.PIN_FORMAT) return writeFileSync(PIN, printShapes(shapes));
  expect(pinned.size).toBeGreaterThan(200);
  expect([...pinned.keys()]).toEqual(
    expect.arrayContaining(["cluster# progress#2 .signals", "cluster# cursors#2 [].at", "incident# rest#2 .until"]),
  );
});

test("stored types import nothing from the domain", () => {
  const imports = files.flatMap(({ file, source }) =>
    [...source.matchAll(/(?:from |import\()"([^"]+)"/g)].map(([, name]) => `${file} → ${name}`),
  );
  expect(imports.length).toBeGreaterThan(0);
  expect(imports.filter((line) => !/\/(format-1|row-kind)\.ts$/.test(line))).toEqual([]);
});

test.each(["format-1", "format-2"])("every row in the sample of %s fits its stored type", (sample) => {
  const rows = sampleItems(sample)
    .filter(({ sk }) => sk.S !== "head")
    .map(toRow);
  expect(rows.length).toBeGreaterThan(50);
  expect([...new Set(rows.flatMap((row) => misfits(shapes, row)))]).toEqual([]);
});

// The compiler does not see the fields that a spread brings along from a wider type.
test("the pipeline stores no field that its stored type lacks", async () => {
  /** One row for each set of field names. */
  const written = new Map<string, Row<unknown>>();
  const sabotage = ({ table }) => ({
    table: {
      ...table,
      put(row, condition) {
        written.set(row.sort.split("#")[0] + [...new Set(JSON.stringify(row.value).match(/"\w+":/g))], row);
        return table.put(row, condition);
      },
    },
  });
  for (const story of [shortStory(), ...[1, 2, 3, 4, 5, 6].map((seed) => fleetStory(seed))])
    await runWorld(story, NO_FAULTS, { sabotage });
  const rows = [...written.values()];
  expect(rows.map(({ sort }) => sort.split("#")[0])).toEqual(
    expect.arrayContaining(["failure", "progress", "finding", "member", "delivery", "page", "run"]),
  );
  expect([...new Set(rows.flatMap((row) => misfits(shapes, row)))]).toEqual([]);
});

describe("the pin", () => {
  const source = `
    const FORMAT_1 = { note: rowKind<NoteV1>("notes#", "note#") };
    interface NoteV1 { at: number; by?: string; parts: { kind: "a" | "b" }[] }`;
  const pinned = parseShapes(printShapes(shapesOf([source])));
  const after = (from: string, to: string) => breakingChanges(pinned, shapesOf([source.replace(from, to)]));

  test.each([
    ["an optional field", "at: number;", "at: number; more?: { count: number };"],
    ["an optional field in a list", "{ kind:", "{ size?: number; kind:"],
    ["a kind of row", "{ note:", '{ other: rowKind<{ at: number }>("notes#", "other#"), note:'],
  ])("allows %s", (_, from, to) => {
    expect(source).toContain(from);
    expect(after(from, to)).toEqual([]);
  });

  test.each([
    ["by?", "owner?", "gone: notes# note# .by?: string"],
    ["by?", "by", "changed to: notes# note# .by: string"],
    ["at: number", "at: string", "changed to: notes# note# .at: string"],
    ['"b"', '"c"', 'changed to: notes# note# .parts[].kind: "a" | "c"'],
    ["{ kind:", "{ size: number; kind:", "new, and not optional: notes# note# .parts[].size: number"],
    ["at: number;", "at: number; size: number;", "new, and not optional: notes# note# .size: number"],
    ['"note#"', '"memo#"', "gone: notes# note# : object"],
    ['"notes#"', '"memos#"', "gone: notes# note# : object"],
  ])("refuses a change from %s to %s", (from, to, complaint) => {
    expect(after(from, to)).toContain(complaint);
  });

  test("finds where a row does not fit", () => {
    const row = { partition: "notes#east", sort: "note#1", value: { by: 1, parts: [{ kind: "a", size: 2 }] } };
    expect(misfits(pinned, row)).toEqual([
      "notes# note# .by is not string",
      "notes# note# .parts[].size is in no stored type",
      "notes# note# .at is missing",
    ]);
  });
});
