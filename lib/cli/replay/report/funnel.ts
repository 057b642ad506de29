import { maxOf, sumOf } from "../../../core/lists.ts";
import { number } from "../../../core/text/words.ts";
import type { Catalogue } from "../../../diagnosis/causes/catalogue.ts";
import { signalsOf } from "../../../diagnosis/engine/signals.ts";
import type { Replay } from "../../../runtime/simulation/offline.ts";
import { eventReader } from "../../../runtime/simulation/recording/packed-events.ts";
import type { Recording } from "../../../runtime/simulation/recording/recorder.ts";
import { momentsOf } from "../../../runtime/simulation/recording/track.ts";
import { type Html, html } from "./markup.ts";

type FunnelStage = [count: number, name: string, note: string];

export interface FaultCounts {
  all: number;
  distinct: number;
}

export interface FunnelInput {
  input: { events: number; objects: number };
  faults: FaultCounts;
  replay: Replay;
}

export function countFaults(recording: Recording, catalogue: Catalogue): FaultCounts {
  const distinct = new Set<string>();
  let all = 0;
  const events = eventReader(recording.events);
  for (const track of recording.tracks)
    for (const { observations } of momentsOf(track, events)) {
      for (const observation of observations) {
        const signals = signalsOf(observation, catalogue, { receivedAt: 0, signed: false });
        const failure = signals.find(({ type }) => type === "failure");
        if (!failure) continue;
        all++;
        distinct.add(`${observation.cluster} ${failure.key}`);
      }
    }
  return { all, distinct: distinct.size };
}

function stagesOf({ input: { events, objects }, faults, replay: { incidents, slack } }: FunnelInput): FunnelStage[] {
  return [
    [events + objects, objects > 0 ? "Events and objects" : "Events", "as read"],
    [faults.all, "Faults", "without what is routine"],
    [faults.distinct, "Distinct faults", "without repeats"],
    [sumOf(incidents, ({ clusters }) => clusters.length), "Findings", "lasting causes, per cluster"],
    [incidents.length, "Incidents", "joined across the fleet"],
    [
      slack.filter(({ kind }) => kind === "post").length,
      "Messages",
      "posted in all channels, after silences and budgets",
    ],
  ];
}

export function funnelHtml(report: FunnelInput): Html {
  const stages = stagesOf(report);
  const most = maxOf(stages, ([count]) => count);
  const rows = stages.map(([count, name, note]) => {
    const width = ((100 * Math.log1p(count)) / Math.log1p(most)).toFixed(1);
    return html`<li><b>${number(count)}</b><span>${name} <i>${note}</i></span>
<svg aria-hidden="true"><rect width="${width}%" height="100%" rx="3"/></svg></li>`;
  });
  return html`<ol class="funnel">${rows}</ol><p class="note">The bars are on a logarithmic scale.</p>`;
}
