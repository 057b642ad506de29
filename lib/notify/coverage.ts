// Tells whoever names a cluster or a workload what that comes to in the fleet as it is now.

import type { Match } from "../config/match-schema.ts";
import { sentence } from "../core/text/words.ts";
import type { Catalogue } from "../diagnosis/causes/catalogue.ts";
import { listClusters } from "../diagnosis/fleet/clusters.ts";
import { isPartlySilencedBy } from "../diagnosis/match/match.ts";
import {
  type Coverage,
  coverageOf,
  describeCoverage,
  nearMisses,
  unknownClusters,
  withWorkloads,
} from "./policy/coverage.ts";
import { silencePlaces } from "./policy/routes.ts";
import type { Silence } from "./policy/silence.ts";
import { isActive } from "./policy/silences.ts";
import { isLive, type Part, partIn, silenceOnPart } from "./policy/views.ts";
import { activeSilences, addSilence, type NewSilence, type SilencePorts } from "./silences.ts";
import { channelView, openSituations, type Situation, type ViewPorts } from "./situation.ts";

/** A view leaves out what a silence withholds, which is the channel's all the same. */
export function partsIn(situation: Situation, channel: string): Part[] {
  const view = channelView(situation, channel);
  const shown = new Set(view.parts);
  return situation.parts.filter(
    (part) => shown.has(part) || silencePlaces(part.routed).includes(view.delivery.channel),
  );
}

/** What has not ended, in one channel or anywhere. */
export async function openParts(ports: ViewPorts, channel?: string): Promise<Part[]> {
  const situations = await openSituations(ports);
  const parts = situations.map((situation) => (channel === undefined ? situation.parts : partsIn(situation, channel)));
  return parts.flat().filter(isLive);
}

/** A sentence for each name that looks mistyped. */
export async function doubtsAbout({ table }: ViewPorts, match: Match, open: readonly Part[]): Promise<string[]> {
  const known = match.cluster === undefined ? [] : (await listClusters(table)).map(({ name }) => name);
  return [...unknownClusters(match.cluster, known), ...nearMisses(match, open)];
}

export interface PlacedSilence {
  silence: Silence;
  /** Of what is open now, whenever the silence starts. */
  covers: Coverage;
  /** What it covers, then the names that were changed or look mistyped. */
  notes: string[];
}

const isHeldIn = (place: string | undefined, part: Part, silences: Silence[], now: number): boolean =>
  silenceOnPart(silences, partIn(part, place), now, place) !== undefined;

/** Where a silence would keep a part from being told, were it in force. A shared fault's owner is one such place. */
const placesCovered = (silence: Silence, part: Part): (string | undefined)[] =>
  (silence.channel ? [silence.channel] : silencePlaces(part.routed)).filter((place) =>
    isHeldIn(place, part, [silence], silence.from ?? 0),
  );

function partlyCovered(match: Match, open: readonly Part[]): string | undefined {
  const parts = open.filter(({ facts }) => isPartlySilencedBy(match, facts));
  return parts.length > 0 ? `only part of ${describeCoverage(coverageOf(parts))}` : undefined;
}

/** Adds a silence as a person typed it. One that covers nothing is kept, as it may be meant for what is to come. */
export async function placeSilence(
  ports: SilencePorts & { catalogue: Catalogue },
  wanted: NewSilence,
): Promise<PlacedSilence> {
  const open = await openParts(ports, wanted.channel);
  const { match, notes } = withWorkloads(wanted.match, open);
  const doubts = await doubtsAbout(ports, match, open);
  const silence = await addSilence(ports, { ...wanted, match });
  const covers = coverageOf(open.filter((part) => placesCovered(silence, part).length > 0));
  const verb = (silence.from ?? 0) > ports.now() ? "If it began now, it would cover" : "Right now it covers";
  const partly = partlyCovered(match, open);
  const said = [
    ...(covers.incidents > 0 || !partly ? [`${verb} ${describeCoverage(covers)}.`] : []),
    ...(partly ? [`${verb} ${partly}. The rest is still told: silence the workload to stop it all.`] : []),
  ];
  return { silence, covers, notes: [...said, ...notes, ...doubts] };
}

/** What follows from the end of a silence that has just been removed. */
export async function afterSilence(ports: ViewPorts, ended: Silence): Promise<string> {
  const now = ports.now();
  if (!isActive(ended, now)) return "It had not begun.";
  const [open, others] = await Promise.all([openParts(ports, ended.channel), activeSilences(ports)]);
  const covered = open.filter((part) => placesCovered(ended, part).length > 0);
  if (covered.length === 0) return `It covered ${partlyCovered(ended.match, open) ?? "nothing that is open"}.`;
  const isHeld = (part: Part): boolean =>
    placesCovered(ended, part).every((place) => isHeldIn(place, part, others, now));
  const say = (words: string, parts: Part[]): string =>
    parts.length > 0 ? `${words}: ${describeCoverage(coverageOf(parts))}.` : "";
  const freed = covered.filter((part) => !isHeld(part));
  return sentence([say("No longer silenced", freed), say("Still under another silence", covered.filter(isHeld))], " ");
}
