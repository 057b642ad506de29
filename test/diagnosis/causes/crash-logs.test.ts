// Whole endings of logs. Each opens with "=== what it shows => cause and subject", and an exit code if that is not 1.
import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { endOfLog } from "../../../lib/core/text/log-lines.ts";
import { readLastWords } from "../../../lib/diagnosis/causes/last-words/read.ts";

const FOLDER = new URL("./crash-logs/", import.meta.url);
const SAMPLE = /^(.*) => (.*?)(?: \(exit (\d+)\))?\n([\s\S]*)/;

function read(log: string, exitCode: number): string {
  const found = readLastWords({ log, exitCode });
  return found ? [found.cause.replace("container.", ""), found.subject].filter(Boolean).join(" ") : "none";
}

describe.each(readdirSync(FOLDER))("%s", (file) => {
  for (const sample of readFileSync(new URL(file, FOLDER), "utf8").split(/^=== /m).slice(1)) {
    const [, name, expected, exitCode = 1, log = ""] = SAMPLE.exec(sample) ?? [];
    test(`${name}: ${expected}`, () => {
      const stamped = log.replace(/^/gm, "2026-03-03T12:00:00.123456789Z ");
      const asSnapshotKeepsIt = endOfLog(log).join("\n");
      for (const form of [log, stamped, log.replaceAll("\n", "\r\n"), asSnapshotKeepsIt])
        expect(read(form, Number(exitCode))).toBe(expected);
    });
  }
});
