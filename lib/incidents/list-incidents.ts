import { concurrently } from "../core/concurrently.ts";
import { picked } from "../core/lists.ts";
import type { Table } from "../core/table/table.ts";
import type { Catalogue } from "../diagnosis/causes/catalogue.ts";
import type { Incident } from "./incident.ts";
import { readIncident } from "./read-incident.ts";
import { incidentIndex } from "./rows.ts";
import { summarizeEpisode, worstFirst } from "./summary.ts";

async function incidentsOf(table: Table, catalogue: Catalogue, fingerprint: string): Promise<Incident[]> {
  const { store, rows, episodes } = await readIncident(table, fingerprint);
  const current = picked(episodes, (episode) => summarizeEpisode(episode, catalogue));
  const past = store.past.among(rows);
  return [...current, ...past.filter(({ id }) => !current.some((incident) => incident.id === id))];
}

async function listed(table: Table, catalogue: Catalogue, fingerprints: string[]): Promise<Incident[]> {
  const incidents = await concurrently(fingerprints, (fingerprint) => incidentsOf(table, catalogue, fingerprint));
  return incidents.flat().sort(worstFirst);
}

/** Every incident on record, worst first, with its counts as they are now. */
export const listIncidents = async (table: Table, catalogue: Catalogue): Promise<Incident[]> =>
  listed(table, catalogue, await incidentIndex(table).fingerprints.all());

export async function listOpenIncidents(table: Table, catalogue: Catalogue): Promise<Incident[]> {
  const incidents = await listed(table, catalogue, await incidentIndex(table).open.all());
  return incidents.filter(({ status }) => status === "open");
}
