// Alerts come hours apart and say when they end, so they are judged by themselves and then join what explains them.
import { compareText } from "../../../core/lists.ts";
import { minutes } from "../../../core/time.ts";
import { ALERT_ROLES } from "../../alerts/known.ts";
import type { Problem } from "../problems/problem.ts";
import type { TimeWatch } from "../time-watch.ts";
import { alreadySettled, type JudgedAlert } from "./alert-problems.ts";
import { ALERT_LINKS, type AlertLink, DEAD_NODES, linkOf, placesOfAlert, placesOfProblem } from "./links.ts";
import { withResolvedAlerts } from "./resolved.ts";

/** A rule looks back for some minutes, and its end then waits for the group's next turn. */
const LINGER = minutes(15);
/** Of the thousands of pods that a workload may have, only so many are tried besides the alert's own. */
const MOST_TRIED = 50;

interface Host {
  problem: Problem;
  link: AlertLink;
  /** The problem is over, and an alert that still fires at this time is one of its own. */
  until?: number;
}

function hostOf(problem: Problem, alert: JudgedAlert): Host[] {
  const link = linkOf(problem, alert);
  if (!link) return [];
  if (problem.state === "failing") return [{ problem, link }];
  const own = alert.problem;
  // The Event that names a cause stops long before the fault does.
  const outlivesEvents = problem.state === "silent" && link !== "beside" && !problem.root.latest.alert;
  if (outlivesEvents && own.firstSeen <= problem.endsAt) return [{ problem, link }];
  const overAt = problem.recovery?.at ?? problem.endsAt;
  const startsAt = own.root.latest.alert?.startsAt ?? 0;
  return startsAt > overAt + minutes(5) ? [] : [{ problem, link, until: overAt + LINGER }];
}

const doubts = ({ problem: { root, state }, link, until }: Host): number =>
  Number(until !== undefined) * 32 +
  Number(state !== "failing") * 16 +
  ALERT_LINKS.indexOf(link) * 4 +
  Number(root.cause.symptom ?? false) * 2 +
  Number(root.latest.alert !== undefined);

const likeliestFirst = (a: Host, b: Host): number =>
  doubts(a) - doubts(b) ||
  b.problem.lastSeen - a.problem.lastSeen ||
  compareText(a.problem.root.key, b.problem.root.key);

function hasOutlasted({ problem, link, until }: Host, own: Problem, watch: TimeWatch): boolean {
  if (until === undefined) return false;
  if (own.lastSeen > until) return true;
  // Kubernetes has shown that this very object is well, and an alert that was silenced at its source sends no end.
  if (link === "object" && problem.state !== "silent" && !problem.root.latest.alert) return false;
  return (own.recovery?.at ?? own.endsAt) > until && watch.passed(until);
}

/** Changes the problem, which is this assessment's own. */
function join({ problem, link, until }: Host, own: Problem): void {
  if (own.state !== "failing") return;
  if (until !== undefined) {
    if (link !== "object" || problem.root.latest.alert)
      problem.endsAt = Math.max(problem.endsAt, Math.min(until, own.endsAt));
    return;
  }
  problem.liveSymptoms.push(own.root);
  // The alert's rule has waited for this very fault.
  if (link === "object") problem.root = { ...problem.root, timing: alreadySettled(problem.root.timing) };
  if (link === "beside" || problem.recovery || problem.root.latest.alert) return;
  problem.state = "failing";
  problem.lastSeen = Math.max(problem.lastSeen, own.lastSeen);
  problem.endsAt = Math.max(problem.endsAt, own.endsAt);
}

const causesFirst = (a: JudgedAlert, b: JudgedAlert): number =>
  ALERT_ROLES.indexOf(a.role) - ALERT_ROLES.indexOf(b.role) ||
  Number(a.cause === undefined) - Number(b.cause === undefined) ||
  a.problem.firstSeen - b.problem.firstSeen ||
  compareText(a.problem.root.key, b.problem.root.key);

/** Folds each alert into the problem that accounts for it, which may be another alert's. The rest stand alone. */
export function withAlerts(others: Problem[], alerts: readonly JudgedAlert[], watch: TimeWatch): Problem[] {
  if (alerts.length === 0) return others;
  const problems: Problem[] = [];
  const filed = new Map<string, Problem[]>();
  function file(problem: Problem): void {
    problems.push(problem);
    for (const place of [`on ${problem.root.object.id}`, ...placesOfProblem(problem)]) {
      if (!filed.has(place)) filed.set(place, []);
      filed.get(place)?.push(problem);
    }
  }
  const failingFirst = (a: Problem, b: Problem): number =>
    Number(b.state === "failing") - Number(a.state === "failing");
  for (const problem of withResolvedAlerts(others, alerts, watch).sort(failingFirst)) file(problem);

  const folded: [host: Problem, alert: Problem][] = [];
  for (const alert of alerts.toSorted(causesFirst)) {
    const own = alert.problem;
    const places = [`on ${own.root.object.id}`, ...placesOfAlert(alert)];
    const near = new Set(
      places.flatMap((place) => filed.get(place)?.slice(0, place === DEAD_NODES ? undefined : MOST_TRIED) ?? []),
    );
    const hosts = [...near].flatMap((problem) => hostOf(problem, alert)).sort(likeliestFirst);
    const host = hosts.find((one) => !hasOutlasted(one, own, watch));
    if (host) {
      join(host, own);
      folded.push([host.problem, own]);
    } else {
      // To come out of another's problem is news, as a repeat would be.
      file({ ...own, lastSeen: Math.max(own.lastSeen, hosts[0]?.until ?? 0) });
    }
  }
  // Only now, so that an alert which is there by a guess draws no other after it.
  for (const [host, { root }] of folded) host.symptoms.push(root);
  return problems;
}
