import type { Decoder } from "../decoder.ts";
import type { Observation } from "../observation.ts";
import type { InputContext, Reading } from "../reading.ts";
import { scanText, type TextReading } from "../text/index.ts";
import type { Prose } from "./document.ts";

/**
 * Reads pasted text, whose ages are all relative. To make one picture, all of it is taken to have been printed at
 * one moment: the newest time in its cluster's other inputs, else the newest that the texts give, else now.
 */
export function readProse(
  texts: { prose: Prose; decoder: Decoder & { reading: Reading<unknown> } }[],
  newest: number | undefined,
  options: InputContext,
  structured: Observation[],
): void {
  const scanned = texts.map(({ prose }) => scanText(prose.text, options));
  const capturedAt = Math.max(...scanned.map((text) => text.capturedAt ?? 0));
  const alone = scanned.map((text) => text.readAt(newest ?? (capturedAt || options.now)));
  // A log's pod may be in another file, or in JSON beside it.
  const pods = [...structured, ...alone.flatMap(({ observations }) => observations)].filter(
    ({ type, object, cluster }) => type === "state" && object.kind === "Pod" && cluster === options.cluster,
  );
  const readings = alone.map((reading, index) => {
    const own = new Set(reading.observations);
    const elsewhere = reading.passedOver ? pods.filter((pod) => !own.has(pod)) : [];
    if (elsewhere.length === 0) return reading;
    const { passedOver, recognised } = scanned[index]?.readAt(options.now, elsewhere) ?? reading;
    return { ...reading, passedOver, recognised };
  });

  for (const [index, { prose, decoder }] of texts.entries()) {
    const reading = readings[index];
    if (reading?.recognised) decoder.adopt(reading);
    else rejectAll(prose, reading, decoder);
  }
}

/** Lines among records are bad records. The other lines were not understood. */
function rejectAll(
  { strays }: Prose,
  reading: TextReading | undefined,
  decoder: Decoder & { reading: Reading<unknown> },
): void {
  for (const { reason, line } of strays) decoder.reject(reason, line);
  for (const part of reading?.passedOver ?? [])
    decoder.passOver({ ...part, count: part.count - decoder.reading.rejected.length });
}
