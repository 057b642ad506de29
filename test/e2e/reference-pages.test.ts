import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root } from "../../infra/bundles.mjs";
import { noted } from "../../infra/docs/markdown.ts";
import { referencePages } from "../../infra/docs/pages.ts";
import { RUNBOOK_ACTION_TYPES } from "../../lib/runbooks/actions/index.ts";

test.each(Object.entries(referencePages(root)))("%s is current; `npm run docs` writes it", (path, text) => {
  expect(readFileSync(join(root, path), "utf8")).toBe(text);
});

test("a name with no description, or a description with no name, stops the pages from being written", () => {
  expect(() => noted(["old", "new"], { old: "It is old." }, "notes.ts")).toThrow("Describe new in notes.ts.");
  expect(() => noted([], { old: "It is old." }, "notes.ts")).toThrow("Remove old from notes.ts.");
});

test("the page on actions describes each action, and no other", () => {
  const page = readFileSync(join(root, "docs/5-automate/actions.md"), "utf8");
  const described = [...page.matchAll(/^\| `([\w-]+)` \||^ +type: ([\w-]+)$/gm)].map(
    ([, row, sample]) => row ?? sample,
  );
  expect(new Set(described)).toEqual(new Set(RUNBOOK_ACTION_TYPES));
});
