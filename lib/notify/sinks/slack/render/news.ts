import { sortedSet } from "../../../../core/lists.ts";
import { capitalised, sentence } from "../../../../core/text/words.ts";
import { affectedWords } from "../../../../incidents/affected-words.ts";
import type { FoldedNotice, Growth, IncidentNotice, News, Nudge } from "../../../notice.ts";
import { isNudge } from "../../../notice.ts";
import { bold, notification, phrase, textBlock } from "../blocks.ts";
import type { SlackMessage } from "../port.ts";
import { boldTitle, clusterNames, FLAPPING, markOf, NO_PROOF, reach, titleWords } from "../wording.ts";
import { age } from "./nudges.ts";

function spreadLead({ added = [], grown = [], worsened = [] }: Partial<Growth>): string {
  const worse = sortedSet([...grown, ...worsened]);
  const spread = added.length > 0 ? sentence(["spread", clusterNames(added)], " to ") : "";
  return capitalised(
    sentence([spread, worse.length > 0 ? sentence(["worse", clusterNames(worse)], " in ") : ""], "; "),
  );
}

function headline(news: News | Nudge, notice: IncidentNotice, returns: number): { lead: string; detail: string } {
  const where = reach(notice);
  const { openedAt, closedAt = openedAt } = notice.incident;
  const span = age(closedAt - openedAt) + (returns > 0 ? ", on and off" : "");
  switch (news.kind) {
    case "spread":
      return { lead: spreadLead(news), detail: where && `Now in ${where}` };
    case "escalated": {
      const { severity, raised = "" } = notice.incident;
      return { lead: `Now ${severity}, up from ${news.from}`, detail: sentence([raised, where && `In ${where}`], " ") };
    }
    case "cause-found":
      return { lead: "Cause found", detail: "The message above now says what to do." };
    case "resolved":
      return { lead: "Resolved", detail: sentence([`Lasted ${span}`, where && `Was in ${where}`]) };
    case "quiet":
      return { lead: "Quiet", detail: `${NO_PROOF} It was open for ${span}.` };
    case "returned":
      return { lead: "Back again", detail: where && `In ${where}` };
    case "flapping":
      return { lead: "Flapping", detail: FLAPPING };
    case "reminder": {
      const detail = sentence([where && `In ${where}`, "Nobody has acknowledged it as it is now."]);
      return { lead: `Still open after ${age(news.openFor)}`, detail };
    }
    case "still-broken": {
      const names = clusterNames(news.clusters);
      return { lead: "Still broken", detail: `Its silence or snooze has ended${names && ` in ${names}`}.` };
    }
  }
}

/** A thread reply. It names the problem, because a broadcast or a notification is read without its thread. */
export function renderNews(news: News | Nudge, notice: IncidentNotice, returns = 0): SlackMessage {
  const { status, severity, hint } = notice.incident;
  const { lead, detail } = headline(news, notice, returns);
  const first = [`${markOf(status, severity)} `, bold(`${lead}: `), phrase(hint.title, 300)];
  const objects = status === "open" && !isNudge(news) ? affectedWords(notice.incident) : "";
  const second = sentence([detail, objects]);
  return {
    text: notification(sentence([`${lead}: ${titleWords(hint.title)}`, reach(notice), objects])),
    blocks: [textBlock(first, second)],
  };
}

export function renderFolded({ title, causeTitle }: FoldedNotice): SlackMessage {
  const pointer = ["This is a symptom. Follow the message about its cause: ", boldTitle(causeTitle)];
  return {
    text: notification(`${titleWords(title)} · a symptom of: ${titleWords(causeTitle)}`),
    blocks: [textBlock(["↪ ", phrase(title, 300)], pointer)],
  };
}
