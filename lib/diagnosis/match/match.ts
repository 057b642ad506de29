import type { ClustersConfig } from "../../config/clusters.ts";
import type { Globs } from "../../config/globs.ts";
import { fits, fitsGlob } from "../../config/globs.ts";
import { clusterLabels, type Labels } from "../../config/labels.ts";
import type { Match } from "../../config/match-schema.ts";
import { joined } from "../../core/lists.ts";
import { workloadName } from "../../core/names/workload.ts";
import type { Severity } from "../../core/severity.ts";
import { ANY_ALERT } from "../alerts/known.ts";
import { teamsAlertsIn } from "../alerts/teams.ts";
import { builtInCauses } from "../causes/built-in.ts";
import type { Finding, Share, Target } from "../finding.ts";

/** In how many clusters an incident fails, and how many objects do. */
export interface Reach {
  clusters: number;
  objects: number;
}

export const MEASURES = ["clusters", "objects"] as const;

/** What a route, a silence or a runbook can ask about one workload's part of a finding. */
export interface MatchFacts {
  cause: string;
  /** The causes that are folded into this part. */
  symptoms?: string[];
  /** The crash loop that last words explain. It is the same trouble under a better name. */
  knownAs?: string;
  /** The names of the Prometheus alerts in this part, and of those that report its very fault. */
  alerts?: string[];
  ownAlerts?: string[];
  ratings?: Share["ratings"];
  cluster: string;
  severity: Severity;
  namespace?: string;
  /** `namespace/name` */
  workload?: string;
  clusterLabels: Labels;
  namespaceLabels: Labels;
  /** That of the whole incident. What is part of none fits no `atLeast`. */
  reach?: Reach;
}

export type CauseFacts = Pick<MatchFacts, "cause" | "symptoms" | "knownAs">;

/** A glob with no slash is about the name alone, so that `shop*` does not take all of the namespace `shop`. */
const fitsWorkload = (glob: string, workload: string): boolean =>
  fitsGlob(glob, glob.includes("/") ? workload : workload.slice(workload.indexOf("/") + 1));

/** Whether the glob fits built-in symptoms and nothing else. `probe.*` does not, so it never takes an OOM kill. */
export function namesSymptoms(glob: string): boolean {
  const named = builtInCauses.filter(({ id }) => fitsGlob(glob, id));
  return named.length > 0 && named.every(({ symptom }) => symptom);
}

/** A glob that names a symptom also fits the cause that explains it, so that a better diagnosis reroutes nothing. */
export function fitsCause(globs: Globs, { cause, symptoms = [], knownAs }: CauseFacts): boolean {
  const throughSymptom = (glob: string): boolean =>
    (knownAs !== undefined && fitsGlob(glob, knownAs)) ||
    (symptoms.some((symptom) => fitsGlob(glob, symptom)) && namesSymptoms(glob));
  // A cause that is asked for by name is not taken back by `!` and its symptom.
  const isNamed = [globs].flat().includes(cause);
  return fits(globs, cause, (glob) => fitsGlob(glob, cause) || (!isNamed && throughSymptom(glob)));
}

/** Any one of them will do. What has no alert has no name to fit, not even that of an exclusion. */
const fitsAlerts = (globs: Globs, { alerts = [] }: MatchFacts): boolean => alerts.some((name) => fits(globs, name));

/** The first key of the match that does not fit, such as `namespace` or `clusterLabels.env`. */
export function mismatch(match: Match, facts: MatchFacts): string | undefined {
  if (match.cause !== undefined && !fitsCause(match.cause, facts)) return "cause";
  if (match.alert !== undefined && !fitsAlerts(match.alert, facts)) return "alert";
  for (const key of ["cluster", "severity", "namespace", "workload"] as const) {
    const globs = match[key];
    if (globs !== undefined && !fits(globs, facts[key], key === "workload" ? fitsWorkload : fitsGlob)) return key;
  }
  for (const key of ["clusterLabels", "namespaceLabels"] as const) {
    for (const [label, globs] of Object.entries(match[key] ?? {})) {
      if (!fits(globs, Object.hasOwn(facts[key], label) ? facts[key][label] : undefined)) return `${key}.${label}`;
    }
  }
  const short = match.atLeast && MEASURES.find((key) => (facts.reach?.[key] ?? 0) < (match.atLeast?.[key] ?? 0));
  return short && `atLeast.${short}`;
}

export const matches = (match: Match, facts: MatchFacts): boolean => mismatch(match, facts) === undefined;

/** What has to be silenced for a part to be: its fault, and then each alert of a team's that is shown with it. */
export function reportsIn(facts: MatchFacts): MatchFacts[] {
  if (!facts.alerts) return [facts];
  const { ratings, ...shared } = facts;
  const { severity } = facts;
  const teams = ratings?.alerts ?? teamsAlertsIn(facts).map((name) => ({ name, severity }));
  const fault = { ...shared, alerts: facts.ownAlerts };
  if (teams.length === 0) return [fault];
  const alone = { ...shared, cause: ANY_ALERT, symptoms: undefined, knownAs: undefined };
  return [
    { ...fault, severity: ratings?.fault ?? severity },
    ...teams.map(({ name, severity }) => ({ ...alone, severity, alerts: [name], ownAlerts: [name] })),
  ];
}

const isSilencedBy = (match: Match, facts: MatchFacts): boolean =>
  reportsIn(facts).every((report) => matches(match, report));

/** It names something in the part, but leaves the rest to be told. */
export const isPartlySilencedBy = (match: Match, facts: MatchFacts): boolean =>
  !isSilencedBy(match, facts) && [facts, ...reportsIn(facts)].some((report) => matches(match, report));

const workloadIn = (part: Share | Target): string | undefined =>
  "object" in part ? part.workload && workloadName(part.workload) : part.workload;

/** Trouble with a Namespace itself belongs to that namespace. */
export function namespaceOf({ targets }: Finding, part: Share | Target): string | undefined {
  const workload = workloadIn(part);
  if (workload) return workload.slice(0, workload.indexOf("/"));
  const object = "object" in part ? part.object : targets[0]?.object;
  return object?.kind === "Namespace" ? object.name : undefined;
}

/** It is asked of each target for each share, and the name's end nearly always decides. */
const isOf = (target: Target, workload: string): boolean =>
  target.workload !== undefined && workload.endsWith(target.workload.name) && workloadIn(target) === workload;

function symptomsOf(member: Finding, part: Share | Target): Pick<MatchFacts, "symptoms" | "knownAs"> {
  const workload = workloadIn(part);
  // A dead node is not covered by a silence on the crash loops of its pods.
  if (!workload) return {};
  const own = "object" in part ? [part] : member.targets.filter((target) => isOf(target, workload));
  const isWhole = !("object" in part) && member.shares.length === 1;
  const symptoms = isWhole || own.length === 0 ? member.symptoms : joined(own.map((target) => target.symptoms));
  const looping = own.find(({ details }) => details.loop);
  const knownAs = looping && (looping.container?.init ? "container.init-crash-loop" : "container.crash-loop");
  return { ...(symptoms.length > 0 && { symptoms }), ...(knownAs && { knownAs }) };
}

export function factsOf(
  member: Finding & { reach?: Reach; raise?: unknown },
  part: Share | Target,
  config: ClustersConfig,
): MatchFacts {
  const { cause, cluster, namespaceLabels = {} } = member;
  const share = "object" in part ? member.shares.find(({ workload }) => workload === workloadIn(part)) : part;
  const severity = share?.severity ?? member.severity;
  const namespace = namespaceOf(member, part);
  return {
    cause,
    ...symptomsOf(member, part),
    ...(share?.alerts && { alerts: share.alerts, ownAlerts: share.ownAlerts }),
    ...(share?.ratings && !member.raise && { ratings: share.ratings }),
    cluster,
    severity,
    namespace,
    workload: workloadIn(part),
    clusterLabels: clusterLabels(config, cluster),
    namespaceLabels: (namespace && Object.hasOwn(namespaceLabels, namespace) && namespaceLabels[namespace]) || {},
    ...(member.reach && { reach: member.reach }),
  };
}

/** A match in a line, such as `cause=probe.* cluster=dev-*`. */
export function describeMatch({ clusterLabels = {}, namespaceLabels = {}, atLeast = {}, ...plain }: Match): string {
  const terms = (prefix: string, keys: Record<string, Globs | undefined>): string[] =>
    Object.entries(keys).flatMap(([key, globs]) => (globs ? `${prefix}${key}=${[globs].flat().join(",")}` : []));
  const all = [
    ...terms("", plain),
    ...terms("clusterLabels.", clusterLabels),
    ...terms("namespaceLabels.", namespaceLabels),
    ...MEASURES.flatMap((key) => (atLeast[key] ? `atLeast.${key}=${atLeast[key]}` : [])),
  ];
  return all.join(" ") || "everything";
}
