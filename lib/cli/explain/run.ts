import { setFlagsFromString } from "node:v8";
import { incidentJson } from "../../incidents/incident-json.ts";
import { loadConfig } from "../../runtime/config/load.ts";
import { explain } from "../../runtime/simulation/offline.ts";
import { type EvidenceOptions, readEvidence } from "../shared/evidence.ts";
import { printJson, printLines } from "../shared/terminal.ts";
import { explanation } from "./print.ts";
import { notJudged, unexplained, unreadyJson } from "./unexplained.ts";

export async function run(files: string[], options: EvidenceOptions): Promise<void> {
  // V8 would let the heap grow to four times its size at the moment when a large List has just been parsed.
  setFlagsFromString("--heap-growing-percent=30");
  const config = await loadConfig(options.config);
  const evidence = await readEvidence(files, { ...options, isSnapshot: true });
  const found = await explain(evidence.observations, config);
  if (!options.json) return printLines(explanation(found, evidence, Date.now()));
  const open = found.incidents.filter(({ status }) => status === "open");
  return printJson({
    incidents: found.incidents.map(incidentJson),
    unsettled: found.unsettled.map(incidentJson),
    notReady: unexplained(evidence.observations, [...open, ...found.unsettled]).map(unreadyJson),
    input: evidence.input,
    notLookedAt: notJudged(evidence, [...open, ...found.unsettled]),
  });
}
