import { groupBy, maxOf, minOf, sortedSet } from "../../core/lists.ts";
import { counted, sentence } from "../../core/text/words.ts";
import { clockTime, hours, minutes } from "../../core/time.ts";
import { ANY_ALERT } from "../../diagnosis/alerts/known.ts";
import { alertsBeside } from "../../incidents/alerts.ts";
import type { Incident } from "../../incidents/incident.ts";
import { type Observation, observedAt, UNNAMED_CLUSTER } from "../../intake/observation.ts";
import type { ExplainResult } from "../../runtime/simulation/offline.ts";
import type { ReadInput } from "../shared/evidence.ts";
import { field, hintLines } from "../shared/hint.ts";
import { paragraph, prose, severityColor, someOf } from "../shared/layout.ts";
import { notLookedAtLines, whatWasRead } from "../shared/tally.ts";
import { colors, oneLine } from "../shared/terminal.ts";
import { unreadyLines } from "./print-unready.ts";
import { notJudged, unexplained } from "./unexplained.ts";

const RECENT = minutes(5);

function where({ workloads, clusters, example }: Incident): string {
  const what = workloads.length > 0 ? someOf(workloads, 5) : oneLine(`${example.object.kind} ${example.object.name}`);
  if (clusters.length > 1) return `${what} in ${counted(clusters.length, "cluster")}: ${someOf(clusters, 8)}`;
  return clusters[0] === UNNAMED_CLUSTER ? what : `${what} in ${someOf(clusters, 1)}`;
}

/** A row or condition with no date is dated by its object's creation, though the fault may be far younger. */
function hasNoDate({ example, firstSeen }: Incident, observations: Observation[]): boolean {
  const isAtStart = (time = 0): boolean => Math.abs(time - firstSeen) < minutes(1);
  const own = observations.filter(({ object }) => object.name === example.object.name);
  const isDated = own.some((one) =>
    one.type === "state"
      ? one.conditions.some(({ since }) => isAtStart(since))
      : one.type === "event" && isAtStart(one.firstSeen),
  );
  return (
    !isDated && own.some((one) => one.type === "state" && one.createdAt === firstSeen && one.at - firstSeen > hours(1))
  );
}

function seen(incident: Incident, observations: Observation[]): string {
  const { objects, occurrences, firstSeen } = incident;
  const start = `${hasNoDate(incident, observations) ? "start unknown; created" : "since"} ${clockTime(firstSeen)} UTC`;
  const times = occurrences > 1 ? counted(occurrences, "time") : "";
  return sentence([counted(objects, "object"), times, start], ", ");
}

function inFull(incident: Incident, observations: Observation[]): string[] {
  const { severity, hint, cause, symptoms, example } = incident;
  const said = example.details.terminationMessage ?? example.message;
  return [
    ...paragraph("", `${severityColor[severity](severity.toUpperCase())} ${colors.bold(prose(hint.title))}`),
    ...field("Cause", cause),
    ...field("Where", where(incident)),
    ...field("Seen", seen(incident, observations)),
    ...field("Explains", symptoms.flatMap(({ id, label }) => (id === ANY_ALERT ? [] : oneLine(label))).join("; ")),
    ...field("Changed", incident.change ? prose(incident.change.words) : ""),
    ...field(
      "Alerts",
      oneLine(
        alertsBeside(incident)
          .map(({ name }) => name)
          .join(", "),
        600,
      ),
    ),
    ...field("Message", said && colors.dim(oneLine(said, 600))),
    ...hintLines(hint),
    "",
  ];
}

const inBrief = (label: string, incident: Incident): string[] =>
  field(label, `${prose(incident.hint.title)}: ${where(incident)}`);

const section = (heading: string, lines: string[]): string[] =>
  lines.length > 0 ? [colors.bold(heading), ...lines, ...(lines.at(-1) === "" ? [] : [""])] : [];

/** What `triage explain` prints for a person. */
export function explanation({ incidents, unsettled }: ExplainResult, evidence: ReadInput, now: number): string[] {
  const open = incidents.filter(({ status }) => status === "open");
  const closed = incidents.filter(({ status }) => status !== "open");
  // With nothing worse to show, a passing failure is probably what the user is asking about.
  const passing = unsettled.flatMap((incident) =>
    open.length > 0 ? inBrief(incident.severity, incident) : inFull(incident, evidence.observations),
  );
  const { observations, input } = evidence;
  const unready = unexplained(observations, [...open, ...unsettled]);
  const unjudged = notJudged(evidence, [...open, ...unsettled]);
  const byCluster = groupBy(observations, ({ cluster }) => cluster);
  const ends = [...byCluster.values()].map((own) => maxOf(own, observedAt));
  const read = whatWasRead(input, sortedSet([...byCluster.keys()]), maxOf(ends, Number));
  const earliest = minOf(ends, Number);
  const spread =
    maxOf(ends, Number) - earliest > hours(1)
      ? ` Each cluster is judged at its own newest time; the earliest is ${clockTime(earliest)} UTC.`
      : "";
  const isInDoubt = unsettled.length > 0 || unjudged.some(({ what }) => what === "starting");
  // A stuck object writes no new date, so fetching it again would show no more.
  const isOld = input.objects > 0 && now - maxOf(ends, Number) > RECENT;
  const advice = isInDoubt && isOld ? " If you fetched it just now, add --fresh to count the time since then." : "";
  const said = verdict({
    open: open.length,
    unsettled: unsettled.length,
    unready: unready.length,
    isPartial: unjudged.length > 0,
    hasRead: observations.length > 0,
    isOld,
    isSlow: unsettled.every(({ example }) => example.details.unready),
  });
  return [
    ...open.flatMap((incident) => inFull(incident, observations)),
    ...section("Not ready, and the input does not say why", unreadyLines(unready)),
    ...section("Not shown to have lasted, and may pass by itself", passing),
    ...section(
      "No longer reported",
      closed.flatMap((incident) => inBrief(incident.status, incident)),
    ),
    ...(unjudged.length > 0 ? [...notLookedAtLines(unjudged), ""] : []),
    ...paragraph("", `${said} ${read}${spread}${advice}`),
  ];
}

interface VerdictFacts {
  open: number;
  unsettled: number;
  unready: number;
  isPartial: boolean;
  hasRead: boolean;
  isOld: boolean;
  /** All that has not lasted is custom resources that are not ready, which get an hour. */
  isSlow: boolean;
}

function verdict({ open, unsettled, unready, isPartial, hasRead, isOld, isSlow }: VerdictFacts): string {
  if (open > 0) return colors.bold(`${counted(open, "problem")}.`);
  if (unready > 0) return colors.bold("No cause is shown; pipe the commands above into triage explain.");
  const again = isSlow ? "; look again when it has been so for an hour" : "; look again in a few minutes";
  if (unsettled > 0) return colors.bold(`The input does not show that this has lasted${isOld ? "" : again}.`);
  if (!hasRead) return colors.bold("There is nothing to judge.");
  return isPartial ? colors.bold("No problem was found in the rest of the input.") : colors.green("Nothing is wrong.");
}
