import type { Phrase } from "../../core/text/hint.ts";
import type { Incident } from "../../incidents/incident.ts";
import type { Viewed } from "../../incidents/ports.ts";
import { readIncident } from "../../incidents/read-incident.ts";
import { incidentIndex } from "../../incidents/rows.ts";
import type { WorkPorts } from "../ports.ts";

export interface InsightNotes {
  /** The same port, noting each answer. */
  insightsOn: WorkPorts["insightsOn"];
  /** By incident id. What a message said of a whole incident at the time stands; the rest is worked out now. */
  complete(ports: WorkPorts, incidents: readonly Incident[]): Promise<Map<string, Phrase[]>>;
}

async function sourcesOf({ table }: WorkPorts): Promise<Map<string, Omit<Viewed, "incident">>> {
  const sources = new Map<string, Omit<Viewed, "incident">>();
  for (const fingerprint of await incidentIndex(table).fingerprints.all()) {
    const { store, rows, episodes, members: everyone } = await readIncident(table, fingerprint);
    for (const { id } of store.past.among(rows)) sources.set(id, { fingerprint, members: [], everyone });
    for (const { record, members } of episodes) sources.set(record.id, { fingerprint, members, everyone });
  }
  return sources;
}

export function insightNotes(insightsOn: WorkPorts["insightsOn"]): InsightNotes {
  const said = new Map<string, Phrase[]>();
  const keyOf = ({ id, clusters }: Incident): string => `${id} ${clusters.length}`;
  return {
    async insightsOn(ports, viewed) {
      const insights = await insightsOn(ports, viewed);
      said.set(keyOf(viewed.incident), insights);
      return insights;
    },
    async complete(ports, incidents) {
      const sources = await sourcesOf(ports);
      const all = new Map<string, Phrase[]>();
      for (const incident of incidents) {
        const source = sources.get(incident.id);
        all.set(
          incident.id,
          said.get(keyOf(incident)) ?? (source ? await insightsOn(ports, { incident, ...source }) : []),
        );
      }
      return all;
    },
  };
}
