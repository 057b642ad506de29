import { counted, number, sentence } from "../../../../core/text/words.ts";
import type { HistoryGroup, HistoryReview } from "../../../../incidents/history/review.ts";
import { periodWords, reviewSentences } from "../../../../incidents/history/words.ts";
import { bold, clip, notification, type SlackBlock, smallPrint, textBlock } from "../blocks.ts";
import type { SlackMessage } from "../port.ts";
import { clusterNames } from "../wording.ts";

const MOST_LISTED = 5;

function section(heading: string, rows: string[]): SlackBlock[] {
  if (rows.length === 0) return [];
  const rest = rows.length - MOST_LISTED;
  const shown = [...rows.slice(0, MOST_LISTED), rest > 0 ? `and ${number(rest)} more` : ""];
  return [textBlock(bold(heading), sentence(shown, "\n"))];
}

const groupRow = ({ name, incidents, before }: HistoryGroup): string =>
  `${clip(name, 80)}: ${number(incidents)}${before === undefined ? "" : ` (was ${number(before)})`}`;

const groupRows = (groups: HistoryGroup[]): string[] => groups.filter(({ incidents }) => incidents > 0).map(groupRow);

export function renderWeekly(review: HistoryReview): SlackMessage {
  const { team, byTeam, byCause, byCluster, returning, runbooks } = review;
  const [first, ...rest] = reviewSentences(review);
  const heading = `Weekly summary for ${team === undefined ? "the fleet" : "this channel"}: ${first}`;
  const returns = returning.map(({ title, times, clusters }) =>
    sentence([clip(title, 120), counted(times, "time"), clusterNames(clusters, clusters.length, 1)]),
  );
  const fixes = runbooks.map(
    ({ runbook, targets, incidents }) =>
      `${clip(runbook, 80)}: ${counted(targets, "target")} in ${counted(incidents, "incident")}`,
  );
  return {
    text: notification(heading),
    blocks: [
      textBlock(bold(heading), ...rest),
      ...section("By team", team === undefined ? groupRows(byTeam) : []),
      ...section("By cause", groupRows(byCause)),
      ...section("By cluster", groupRows(byCluster)),
      ...section("Keeps returning", returns),
      ...section("Fixed by runbooks", fixes),
      smallPrint(`${periodWords(review)}. The command triage history has the rest.`),
    ],
  };
}
