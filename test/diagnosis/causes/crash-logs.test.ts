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

test.each(["example.com/shop/store.(*Pool).Open", "/app/lib/tasks/db.rake:12:in `block in <main>'"])(
  "hundreds of frames like %s do not hide the error above them",
  (frame) => {
    const log = `dial tcp 10.0.0.7:5432: connect: connection refused\n${`${frame}\n`.repeat(300)}`;
    expect(read(log, 1)).toBe("dependency-unreachable port 5432");
  },
);
