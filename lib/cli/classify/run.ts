import type { ObjectRef } from "../../core/names/objects.ts";
import { once } from "../../core/once.ts";
import { maskCredentials } from "../../core/text/mask.ts";
import { classifyAlert } from "../../diagnosis/alerts/classify.ts";
import { builtInCauses } from "../../diagnosis/causes/built-in.ts";
import { type Catalogue, catalogueOf, createCatalogue } from "../../diagnosis/causes/catalogue.ts";
import { clueIn } from "../../diagnosis/causes/event-clue.ts";
import { readState } from "../../diagnosis/kinds/index.ts";
import type { Diagnosis } from "../../diagnosis/signal.ts";
import type { AlertObservation, EventObservation, Observation } from "../../intake/observation.ts";
import { configFile, loadConfig } from "../../runtime/config/load.ts";
import { type EvidenceOptions, readEvidence, warnOfNotLookedAt } from "../shared/evidence.ts";
import { colors, oneLine, printLines } from "../shared/terminal.ts";

type LinePrinter = (object: ObjectRef, said: { reason: string; message: string }, diagnosis: Diagnosis) => string;

const CAUSE_WIDTH = 32;

const maskedReason = once(maskCredentials);

const asJson: LinePrinter = ({ kind, namespace, name }, { reason }, { cause, subject }) =>
  JSON.stringify({
    kind,
    namespace: namespace ?? null,
    name,
    reason: maskedReason(reason),
    cause,
    subject: subject ?? null,
  });

const asText: LinePrinter = ({ kind, namespace, name }, { reason, message }, { cause, subject }) => {
  const object = oneLine(`${kind} ${namespace ? `${namespace}/` : ""}${name}${subject ? ` (${subject})` : ""}`);
  const words = colors.dim(oneLine(`${reason}: ${message}`, 200));
  const style = cause === "noise" ? colors.dim : colors.bold;
  return `${style(cause.padEnd(CAUSE_WIDTH))} ${object}  ${words}`;
};

function eventLine(event: EventObservation, catalogue: Catalogue, format: LinePrinter): string {
  return format(event.object, event, catalogue.classify(clueIn(event)));
}

function alertLine(alert: AlertObservation, format: LinePrinter): string {
  const isResolved = alert.endsAt !== undefined;
  const said = {
    reason: alert.name,
    message: isResolved ? "resolved" : (alert.description ?? alert.summary ?? "firing"),
  };
  return format(alert.object, said, isResolved ? { cause: "noise", details: {} } : classifyAlert(alert));
}

function* lines(read: (Observation | string)[], catalogue: Catalogue, format: LinePrinter): Generator<string> {
  for (const item of read) {
    if (typeof item === "string") yield item;
    else if (item.type === "event") yield eventLine(item, catalogue, format);
    else if (item.type === "alert") yield alertLine(item, format);
    else for (const fault of readState(item, catalogue).faults) yield format(item.object, fault, fault);
  }
}

export async function run(files: string[], options: EvidenceOptions): Promise<void> {
  // The config's schema loads every sink and action, which a run with no config need not wait for.
  const hasConfig = configFile(options.config) !== undefined;
  const catalogue = hasConfig ? createCatalogue(await loadConfig(options.config)) : catalogueOf(builtInCauses);
  const format = options.json ? asJson : asText;
  const read = await readEvidence<string>(files, options, (event) => eventLine(event, catalogue, format));
  await printLines(lines(read.observations, catalogue, format));
  warnOfNotLookedAt(read);
}
