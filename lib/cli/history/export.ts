import { stringify } from "csv-stringify/sync";
import { sortedSet } from "../../core/lists.ts";
import { iso, isoOrNull } from "../../core/time.ts";
import { type HistoryOutcome, timeToAcknowledge, timeToRecover } from "../../incidents/history/entry.ts";
import { type HistoryFigures, type HistoryGroup, type HistoryReview, perTeam } from "../../incidents/history/review.ts";
import { oneLine } from "../shared/terminal.ts";

const inSeconds = (span: number | undefined): number | null => (span === undefined ? null : Math.round(span / 1000));

const figuresJson = ({ medianToAcknowledge, medianToRecover, ...counts }: HistoryFigures): object => ({
  ...counts,
  medianSecondsToAcknowledge: inSeconds(medianToAcknowledge),
  medianSecondsToRecover: inSeconds(medianToRecover),
});

const groupJson = (group: HistoryGroup): object => ({ ...figuresJson(group), before: group.before ?? null });

const outcomeJson = (outcome: HistoryOutcome): object => ({
  title: outcome.title,
  severity: outcome.severity,
  status: outcome.status,
  openedAt: iso(outcome.openedAt),
  acknowledgedAt: isoOrNull(outcome.acknowledgedAt),
  closedAt: isoOrNull(outcome.closedAt),
  secondsToAcknowledge: inSeconds(timeToAcknowledge(outcome)),
  secondsToRecover: inSeconds(timeToRecover(outcome)),
  returns: outcome.returns,
  clusters: outcome.clusters,
});

/** Fields may be added; none is changed or removed. */
export const historyJson = (review: HistoryReview): object => ({
  from: iso(review.from),
  until: iso(review.until),
  recordedFrom: iso(review.recordedFrom),
  team: review.team ?? null,
  totals: figuresJson(review.totals),
  before: review.before ? figuresJson(review.before) : null,
  byTeam: review.byTeam.map(groupJson),
  byCause: review.byCause.map(groupJson),
  byCluster: review.byCluster.map(({ name, incidents, critical, before = null }) => ({
    name,
    incidents,
    critical,
    before,
  })),
  returning: review.returning,
  runbooks: review.runbooks,
  incidents: review.entries.map((entry) => ({
    id: entry.id,
    cause: entry.cause,
    ...outcomeJson(entry),
    teams: entry.teams.map((own) => ({ team: own.team, ...outcomeJson(own) })),
  })),
});

const COLUMNS = [
  ...["id", "team", "cause", "title", "severity", "status", "openedAt", "acknowledgedAt", "closedAt"],
  ...["secondsToAcknowledge", "secondsToRecover", "returns", "clusters", "fixedBy"],
];

// Any workload can put words in a title, so no cell may begin as a formula does. Where a spreadsheet splits at
// semicolons, it ignores our quotes, and what follows one begins a cell.
const cast = { string: (text: string): string => oneLine(text, 30_000).trim().replaceAll(";", ",") };

export function historyCsv({ entries, fixes }: HistoryReview): string {
  const rows = entries.flatMap((entry) =>
    perTeam(entry).map(({ name, outcome }) => {
      const own = fixes.filter(({ incident, cluster }) => incident === entry.id && outcome.clusters.includes(cluster));
      return {
        ...outcomeJson(outcome),
        id: entry.id,
        team: name,
        cause: entry.cause,
        clusters: outcome.clusters.join(" "),
        fixedBy: sortedSet(own.map(({ runbook }) => runbook)).join(" "),
      };
    }),
  );
  return stringify(rows, {
    columns: COLUMNS,
    header: true,
    quoted_string: true,
    escape_formulas: true,
    eof: false,
    cast,
  });
}
