import { counted, sentence } from "../../core/text/words.ts";
import { minuteOf } from "../../core/time.ts";
import { describeMatch, type MatchFacts } from "../../diagnosis/match/match.ts";
import { colors, oneLine } from "../shared/terminal.ts";
import { type Destinations, type RouteJson, sameDestinations } from "./answer.ts";

function whyNot(key: string, facts: MatchFacts): string {
  if (key === "alert" && facts.alerts) return `no: its alert is ${facts.alerts.join(", ")}`;
  if (key === "atLeast.clusters") return `no: it reaches only ${counted(facts.reach?.clusters ?? 0, "cluster")}`;
  if (key === "atLeast.objects") return `no: it reaches only ${counted(facts.reach?.objects ?? 0, "object")}`;
  const labels = (kind: "clusterLabels" | "namespaceLabels"): [string, string][] =>
    Object.entries(facts[kind]).map(([name, value]) => [`${kind}.${name}`, value]);
  const value = new Map([...Object.entries(facts), ...labels("clusterLabels"), ...labels("namespaceLabels")]).get(key);
  return value === undefined ? `no: it has no ${key}` : `no: its ${key} is ${value}`;
}

function destination({ channel, byDefault, affected, mentions, silenced }: Destinations["channels"][number]): string {
  const fallback = byDefault ? " (the default, as no route names a channel for it)" : "";
  const how = affected ? " (as affected: not theirs to fix)" : fallback;
  if (!silenced) return sentence([`Goes to ${channel}${how}`, mentions.join(" ")], ", mentioning ");
  const until = minuteOf(Date.parse(silenced.until));
  return `Would go to ${channel}${how}, but ${silenced.id} silences it until ${until} UTC: ${silenced.reason}`;
}

const ELSEWHERE = {
  ticket: ["Files", "Would file", "a ticket in"],
  teams: ["Goes", "Would go", "to the Teams channel"],
  digest: ["Is listed", "Would be listed", "in the daily digest of"],
};

function elsewhereLines({ elsewhere = [], channels, pagers }: Destinations): string[] {
  return elsewhere.map(({ to, name, silenced }) => {
    const [does, would, where] = ELSEWHERE[to];
    if (silenced) return `${would} ${where} ${name}, but for a silence`;
    const isAlone = to === "digest" && elsewhere.length + channels.length + pagers.length === 1;
    return `${does} ${where} ${name}${isAlone ? ", and nothing else: no post, page or reminder" : ""}`;
  });
}

function outcome(destinations: Destinations): string[] {
  const { channels, pagers, silencedPagers } = destinations;
  const paged = pagers.filter((pager) => !silencedPagers.includes(pager));
  return [
    ...channels.map(destination),
    ...elsewhereLines(destinations),
    ...(paged.length > 0 ? [`Pages ${paged.join(", ")}`] : []),
    ...(silencedPagers.length > 0 ? [`Would page ${silencedPagers.join(", ")}, but for a silence`] : []),
  ];
}

const verdictLines = ({ facts, routes }: Pick<RouteJson, "facts" | "routes">): string[] =>
  routes.map(({ match, verdict, mismatch: key }, index) => {
    const answer = key ? whyNot(key, facts) : verdict === "matched" ? "yes" : "not tried";
    const line = oneLine(`routes[${index}] ${match}: ${answer}`);
    return `  ${verdict === "matched" ? line : colors.dim(line)}`;
  });

function given(facts: MatchFacts): string {
  const { cause, alerts: alert, cluster, severity, namespace, workload, clusterLabels, namespaceLabels } = facts;
  return describeMatch({ cause, alert, cluster, severity, namespace, workload, clusterLabels, namespaceLabels });
}

export function routeLines(route: RouteJson, notes: string[]): string[] {
  const { facts, owner, otherwise } = route;
  const ownerLines =
    owner && given(owner.facts) !== given(facts)
      ? [oneLine(`Its owner is found by ${given(owner.facts)}`), ...verdictLines(owner)]
      : [];
  const changes = otherwise
    .filter((other) => !sameDestinations(other, route))
    .map((other) => `If ${other.condition} (${other.flag}), it is ${other.severity}. ${outcome(other).join(". ")}`);
  return [
    oneLine(`Given ${given(facts)}`),
    ...verdictLines(route),
    ...ownerLines,
    ...outcome(route).map((line) => colors.bold(oneLine(line))),
    ...[...changes, ...notes].map((line) => oneLine(line)),
  ];
}
