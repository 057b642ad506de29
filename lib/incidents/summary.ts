import { sameAsStored } from "../core/json.ts";
import { compareText, joined, maxOf, minOf, picked, sortedSet, sumOf } from "../core/lists.ts";
import { severityRank } from "../core/severity.ts";
import { maskCredentials, maskedData } from "../core/text/mask.ts";
import type { Catalogue, RenderedExample } from "../diagnosis/causes/catalogue.ts";
import { renderHint } from "../diagnosis/causes/hint.ts";
import { provenanceOf, withWayBack } from "../diagnosis/changes/way-back.ts";
import { type Share, type Target, worseOf } from "../diagnosis/finding.ts";
import { affectedIn, countedTitle, isRecovering, pastTitle } from "./affected.ts";
import { alertsIn } from "./alerts.ts";
import { changeAmong } from "./change.ts";
import { type Episode, isOpen, type Member } from "./episodes.ts";
import { explainedHint, whyRaised } from "./explained-hint.ts";
import { withHeadline } from "./headline.ts";
import type { Incident } from "./incident.ts";
import { commonestRemedy } from "./insight/history.ts";

const stillFails = (member: Member): number => Number(isOpen(member) && member.targets.some(({ active }) => active));

/** The hint's commands are for the first, so one that has recovered gives way to one that has not. */
const worstMemberFirst = (a: Member, b: Member): number =>
  stillFails(b) - stillFails(a) ||
  Number(a.handled !== undefined) - Number(b.handled !== undefined) ||
  severityRank(b.severity) - severityRank(a.severity) ||
  compareText(a.cluster, b.cluster) ||
  b.openedAt - a.openedAt;

function shownFor(catalogue: Catalogue, member: Member, example: Target): RenderedExample {
  const provenance = provenanceOf(member, example);
  const key = member.fingerprint + (provenance ? JSON.stringify(provenance) : "");
  const known = catalogue.rendered.get(key);
  // A hint reads the same after a recovery, whatever proved it.
  const shown = Object.assign({}, example, { proof: undefined, active: true });
  if (known && sameAsStored(known.example, shown)) return known;
  const words = maskedData({ subject: example.subject, details: example.details, message: example.message });
  const kubectl = catalogue.kubectlOf(example.cluster);
  const hint = renderHint(
    withWayBack(catalogue.get(member.cause), provenance, kubectl),
    Object.assign({}, shown, words),
    kubectl,
  );
  const result = { example: shown, words, hint };
  catalogue.rendered.set(key, result);
  return result;
}

const namesOf = (shares: readonly Share[]): string[] => sortedSet(picked(shares, ({ workload }) => workload));

/** Members as one incident. Those that moved to their cause are no part of it, and without others there is none. */
export function summarize(id: string, all: readonly Member[], catalogue: Catalogue): Incident | undefined {
  const members = all.filter(({ status }) => status !== "folded");
  const open = members.filter(isOpen);
  const current = open.length > 0 ? open : members;
  const lead = current.reduce<Member | undefined>((a, b) => (a && worstMemberFirst(a, b) <= 0 ? a : b), undefined);
  const target = lead?.targets[0];
  if (!lead || !target) return undefined;

  const shares = joined(members.map((member) => member.shares));
  const live = joined(open.map((member) => member.shares.filter(({ ended }) => !ended)));
  const closed = members.every(({ status }) => status === "resolved") ? "resolved" : "quiet";
  const peakSeverity = members.reduce(
    (peak, member) => worseOf(peak, worseOf(member.severity, member.peakSeverity)),
    lead.severity,
  );
  const clusters = sortedSet(members.map(({ cluster }) => cluster));
  const affected = affectedIn(current);
  const shown = shownFor(catalogue, lead, target);
  const example = Object.assign({}, target, shown.words);
  const hint = withHeadline(shown.hint, catalogue.get(lead.cause), current, example);
  const title = countedTitle(hint.title, affected);
  return {
    id,
    cause: lead.cause,
    subject: lead.subject && maskCredentials(lead.subject),
    severity: open.length > 0 ? open.map(({ severity }) => severity).reduce((a, b) => worseOf(a, b)) : peakSeverity,
    peakSeverity,
    raised: whyRaised(current),
    status: open.length > 0 ? "open" : closed,
    clusters,
    activeClusters: open.length === members.length ? clusters : sortedSet(open.map(({ cluster }) => cluster)),
    workloads: namesOf(shares),
    activeWorkloads: live.length > 0 && live.length < shares.length ? namesOf(live) : undefined,
    objects: sumOf(shares, ({ objects }) => objects),
    affected,
    occurrences: sumOf(shares, ({ occurrences }) => occurrences),
    symptoms: sortedSet(joined(members.map(({ symptoms }) => symptoms))).map((id) => ({
      id,
      label: catalogue.get(id).label,
    })),
    alerts: alertsIn(current),
    firstSeen: minOf(members, ({ firstSeen }) => firstSeen),
    lastSeen: maxOf(members, ({ lastSeen }) => lastSeen),
    openedAt: minOf(members, ({ openedAt }) => openedAt),
    closedAt: open.length > 0 ? undefined : maxOf(members, ({ closedAt = 0 }) => closedAt),
    example,
    change: changeAmong(members),
    remedy: open.length > 0 ? undefined : commonestRemedy(members),
    hint: explainedHint(
      { ...hint, title: isRecovering(current) && !lead.handled ? pastTitle(title) : title },
      lead,
      current,
      catalogue,
    ),
  };
}

export function summarizeEpisode({ record, members }: Episode, catalogue: Catalogue): Incident | undefined {
  const incident = summarize(record.id, members, catalogue);
  return incident && record.silenced ? { ...incident, silenced: record.silenced } : incident;
}

type Ranked = Pick<Incident, "status" | "severity">;

export const moreUrgentFirst = (a: Ranked, b: Ranked): number =>
  Number(b.status === "open") - Number(a.status === "open") || severityRank(b.severity) - severityRank(a.severity);

export const worstFirst = (a: Incident, b: Incident): number =>
  moreUrgentFirst(a, b) ||
  b.clusters.length - a.clusters.length ||
  b.objects - a.objects ||
  a.firstSeen - b.firstSeen ||
  compareText(a.id, b.id);
