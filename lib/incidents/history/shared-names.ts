// An entry is one item. It has room for the names of 10,000 clusters once, but not once more for each team.

import type { Conversion } from "../../core/table/rows.ts";
import type { HistoryEntryV1 } from "../format-1.ts";
import type { HistoryEntry } from "./entry.ts";

/** Packing finds the repeats of a shorter list by itself. */
const MANY = 200;

export const SHARING_NAMES: Conversion<HistoryEntry, HistoryEntryV1> = {
  toStored(entry) {
    if (entry.clusters.length < MANY) return entry;
    const teams = entry.teams.map((team) => {
      const own = new Set(team.clusters);
      return { ...team, clusters: [], among: entry.clusters.map((name) => Number(own.has(name))).join("") };
    });
    return { ...entry, teams };
  },
  fromStored(entry) {
    if (entry.clusters.length < MANY) return entry;
    const teams = entry.teams.map(({ among = "", ...team }) => ({
      ...team,
      clusters: entry.clusters.filter((_, index) => among[index] === "1"),
    }));
    return { ...entry, teams };
  },
};
