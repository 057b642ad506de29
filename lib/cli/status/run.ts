import { isoOrNull } from "../../core/time.ts";
import { incidentJson } from "../../incidents/incident-json.ts";
import type { Status } from "../../runtime/interact/status.ts";
import { readStatus, statusListing } from "../../runtime/interact/status.ts";
import type { QuestionOptions } from "../shared/questions.ts";
import { listingLines, portsFor } from "../shared/questions.ts";
import { printJson, printLines } from "../shared/terminal.ts";

export async function run(options: QuestionOptions): Promise<void> {
  const ports = await portsFor(options);
  const found = await readStatus(ports, ports.channel);
  await (options.json ? printJson(statusJson(found)) : printLines(listingLines(statusListing(found))));
}

const statusJson = ({ open, clusters, neverReported, silences, paused }: Status): object => ({
  open: open.map(({ incident, standings }) => ({
    ...incidentJson(incident),
    channels: standings.map(({ channel, reason, words, time }) => ({
      channel,
      reason,
      text: words,
      time: isoOrNull(time),
    })),
  })),
  clusters,
  neverReported,
  silences,
  paused,
});
