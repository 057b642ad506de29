import { DURATION_HELP, isDuration, millisecondsOf } from "../../config/duration.ts";
import type { Match } from "../../config/match-schema.ts";
import { InputError } from "../../core/input-error.ts";
import { minuteOf } from "../../core/time.ts";
import { createCatalogue } from "../../diagnosis/causes/catalogue.ts";
import { describeMatch } from "../../diagnosis/match/match.ts";
import { afterSilence, placeSilence } from "../../notify/coverage.ts";
import { endSilence } from "../../notify/silences.ts";
import { connect } from "../shared/connect.ts";
import { instantOf } from "../shared/instant.ts";
import type { StackOptions } from "../shared/options.ts";
import { silenceJson } from "../shared/print-silences.ts";
import { oneLine, printJson, printLines } from "../shared/terminal.ts";
import { userName } from "../shared/user-name.ts";

export interface SilenceOptions extends StackOptions, Omit<Match, "clusterLabels" | "namespaceLabels"> {
  clusterLabel?: Record<string, string>;
  namespaceLabel?: Record<string, string>;
  for?: string;
  from?: string;
  until?: string;
  reason?: string;
  owner?: string;
  end?: string;
}

function matchOf(options: SilenceOptions): Match {
  const { cause, cluster, namespace, workload, severity, alert } = options;
  const { clusterLabel: clusterLabels, namespaceLabel: namespaceLabels } = options;
  const match = { cause, cluster, namespace, workload, severity, alert, clusterLabels, namespaceLabels };
  if (Object.values(match).some(Boolean)) return match;
  throw new InputError(
    "say what to silence, with --cause, --alert, --cluster, --namespace or --workload; --cluster '*' is everything",
  );
}

function endOf({ for: span, until }: SilenceOptions, from: number): number {
  if (until !== undefined) return instantOf("--until", until);
  if (span === undefined) throw new InputError("a silence needs an end: give --for or --until");
  if (!isDuration(span)) throw new InputError(`--for must be ${DURATION_HELP}; "${span}" is not`);
  return from + millisecondsOf(span);
}

async function end(id: string, options: SilenceOptions): Promise<void> {
  const stack = await connect(options);
  const ended = await endSilence(stack, id);
  if (options.json) return printJson({ ended: id });
  return printLines([oneLine(`${id} has ended. ${await afterSilence(stack, ended)}`)]);
}

export async function run(options: SilenceOptions): Promise<void> {
  if (options.end !== undefined) return end(options.end, options);
  const match = matchOf(options);
  const from = options.from === undefined ? Date.now() : instantOf("--from", options.from);
  const until = endOf(options, from);
  const { reason, owner = userName() } = options;
  if (!reason) throw new InputError("a silence needs a --reason");

  const stack = await connect(options);
  const catalogue = createCatalogue(stack.config);
  const { silence, covers, notes } = await placeSilence({ ...stack, catalogue }, { match, from, until, reason, owner });
  if (options.json) return printJson({ ...silenceJson(silence, stack.now()), covers, notes });
  const start = options.from === undefined ? "" : ` from ${minuteOf(from)}`;
  const did = covers.incidents > 0 ? "Silenced" : "Set a silence on";
  return printLines([
    oneLine(`${did} ${describeMatch(silence.match)}${start} until ${minuteOf(until)} UTC.`),
    ...notes.map((note) => oneLine(note)),
    `To end it sooner: triage silence --end ${silence.id}`,
  ]);
}
