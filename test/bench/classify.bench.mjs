import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { STORMS, writeEvents } from "./storm/index.mjs";
import { median, timeNode } from "./timing.mjs";

const EVENTS = 100_000;
const ROUNDS = 5;
const GOAL = 2.6;
const ONLY_PARSE = `for (const line of fs.readFileSync(process.argv[1], "utf8").split("\\n")) if (line) JSON.parse(line)`;

async function race(storm, { folder, triage }) {
  const input = join(folder, "storm.jsonl");
  const output = join(folder, "classified.jsonl");
  await writeEvents(input, STORMS[storm](EVENTS).events);

  // They take turns, so that a busy spell slows both.
  const rounds = Array.from({ length: ROUNDS }, () => ({
    parse: timeNode(["--eval", ONLY_PARSE, input], { folder, output }),
    classify: timeNode([triage, "classify", "--json", input], { folder, output }),
  }));
  assert.equal(readFileSync(output, "utf8").trimEnd().split("\n").length, EVENTS);

  const ratio = (clock) => median(rounds.map(({ parse, classify }) => classify[clock] / parse[clock]));
  const seconds = (name, clock) => median(rounds.map((round) => round[name][clock])).toFixed(2);
  const line = (clock) =>
    `${clock} ${ratio(clock).toFixed(2)} times (${seconds("classify", clock)} s against ${seconds("parse", clock)} s)`;
  return { ratio: ratio("wall"), line: `${storm}: ${line("wall")}; ${line("cpu")}` };
}

/** `triage classify --json` against a process that only reads and parses the same file. */
export async function measure(setting) {
  const races = [await race("ordinary", setting), await race("scattered", setting)];
  return {
    title: `classify ${EVENTS} events, against JSON.parse alone; medians of ${ROUNDS}`,
    lines: races.map(({ line }) => line),
    goal: `at most ${GOAL} times on the wall clock`,
    met: races.every(({ ratio }) => ratio <= GOAL),
  };
}
