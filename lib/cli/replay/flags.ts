import { InvalidArgumentError } from "commander";
import type { TriageCommand } from "../shared/options.ts";

function threads(value: string): number {
  if (!/^[1-9]\d?$/.test(value)) throw new InvalidArgumentError("It must be from 1 to 99.");
  return Number(value);
}

export function addReplay(program: TriageCommand): void {
  program
    .command("replay")
    .readsInput()
    .description("play a recording, and show what Slack would have heard")
    .option("--tail <duration>", "how long to run on after the last event", "10m")
    .option("--edits", "show silent edits too, which --json always has")
    .option("--html <file>", "write a page with a timeline, a map, the funnel and every message")
    .option("--against <config>", "list what this other config would alter")
    .option(
      "--threads <count>",
      "how many threads play the clusters (default: the cores, up to 8, for a large input)",
      threads,
    )
    .examples(
      "kubectl get events -A --watch -o json > recording.json",
      "triage replay recording.json",
      "triage replay --tail 2h --config staging.yaml recording.json",
      "triage replay --html report.html recording.json",
      "triage replay --against proposed.yaml recording.json",
    )
    .action(async (files, options) => {
      (await import("../shared/optimise-later.ts")).optimiseLater(600_000);
      await (await import("./run.ts")).run(files, options);
    });
}
