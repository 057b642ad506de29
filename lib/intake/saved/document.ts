import { stripVTControlCharacters } from "node:util";
import { InputError } from "../../core/input-error.ts";
import { number } from "../../core/text/words.ts";
import { type Decoder, UNKNOWN_FORMAT } from "../decoder.ts";
import { jsonPieces, NOT_JSON, parseJson, TOO_DENSE } from "../json-pieces.ts";
import { LIMITS, MIB } from "../limits.ts";
import { completed } from "./excerpt.ts";
import { type DocumentPart, yamlBlocks } from "./yaml-blocks.ts";

/** What is left of a file when its JSON and YAML are taken out. */
export interface Prose {
  text: string;
  lines: number;
  /** Lines that stand among JSON records: bad records, unless the text turns out to be kubectl's. */
  strays: { line: number; reason: string }[];
}

const FRAMING =
  /^\s*(?:$|```|~~~|\{(?:code|noformat)\b|[$#%>❯] |\S{1,200}[$#%>] |(?:kubectl|oc) )|\b(?:kubectl|oc) get /;
const TOO_LONG_FOR_TEXT = `the line is not JSON, and is longer than ${LIMITS.textLineLength / MIB} MiB`;
const tooMuchText = (): string =>
  `it has over ${number(LIMITS.textLines)} lines or ${LIMITS.textLength / MIB} MiB that are not Kubernetes JSON or YAML, ` +
  "so its text and the rest of it were not looked at";
const KUBERNETES_JSON = /"(?:apiVersion|metadata|involvedObject|regarding|kind)"/;

/** A blank line, a code fence or a shell prompt. */
export const isFraming = (line: string): boolean => FRAMING.test(line);

/** Reads a file that is held whole: JSON, YAML, or a report with some of either in it. */
export async function readDocument(saved: string, decoder: Decoder): Promise<Prose | undefined> {
  // Web pages and chat turn spaces into no-break spaces.
  const raw = saved.replaceAll("\u00a0", " ");
  const whole = parseJson(raw);
  if (whole !== undefined) {
    decoder.read(completed(whole, ""), 1);
    return undefined;
  }
  if (isMostlyLineBreaks(raw)) throw new InputError(tooMuchText());
  const prose: Prose = { text: "", lines: 0, strays: [] };
  let leadIn = "";
  for (const block of yamlBlocks(tidyLines(raw, decoder))) {
    if (decoder.hasGivenUp()) return undefined;
    const wasRead = block.isYaml && (await import("./yaml.ts")).readYaml(block, leadIn, decoder);
    if (!wasRead) readJson(block, decoder, prose);
    leadIn = block.text.slice(-LEAD_IN_LENGTH);
  }
  return prose.text.trim() === "" && prose.strays.length === 0 ? undefined : prose;
}

/** Millions of lines that are too short to hold anything would each cost as much as a full one. */
function isMostlyLineBreaks(text: string): boolean {
  let breaks = 0;
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) breaks++;
  return breaks > LIMITS.textLines && breaks > text.length / 6;
}

/** Enough to hold the command that printed what follows. */
const LEAD_IN_LENGTH = 500;

/** Without colours and the container logs of `cluster-info dump`. Line numbers stay. */
function tidyLines(raw: string, decoder: Decoder): string[] {
  let inLog = false;
  return stripVTControlCharacters(raw)
    .split(/\r*\n|\r/)
    .map((line) => {
      if (line.startsWith("==== START logs for ")) {
        inLog = true;
        decoder.passOver({ what: "log", count: 1 });
      }
      if (!inLog) return line.replace(/^\uFEFF/, "");
      inLog = !line.includes("==== END logs for ");
      return "";
    });
}

function readJson(block: DocumentPart, decoder: Decoder, prose: Prose): void {
  let paragraph: Prose["strays"] = [];
  let hasRecord = false;
  let previous = "";
  const above = [""];
  /** Joined only when a value needs it, as most text has none. */
  const leadIn = (): string => {
    const text = above.splice(0).join("\n").slice(-LEAD_IN_LENGTH);
    above.push(text);
    return text;
  };
  const endParagraph = (): void => {
    for (const stray of paragraph) if (hasRecord || stray.reason !== NOT_JSON) prose.strays.push(stray);
    paragraph = [];
    hasRecord = false;
  };

  for (const piece of jsonPieces(block.text, block.line)) {
    const { line, text } = piece;
    if (decoder.hasGivenUp()) return;
    if (piece.type === "broken" && piece.reason === TOO_DENSE) {
      decoder.reject(TOO_DENSE, line);
      continue;
    }
    const value = piece.type === "value" ? piece.value : piece.type === "other" ? trailingJson(text) : undefined;
    const isSalvaged = piece.type === "value" && piece.salvaged;
    // `describe` prints this annotation, which is a wish and not a state.
    const isAnnotation = (piece.type === "value" ? previous : text).includes("last-applied-configuration");
    previous = piece.type === "other" ? text : "";

    if (value !== undefined && !isAnnotation && decoder.offer(isSalvaged ? value : completed(value, leadIn()), line)) {
      hasRecord ||= !isSalvaged && !text.includes("\n");
    } else if (!isSalvaged && piece.type !== "value" && text.length > LIMITS.textLineLength) {
      decoder.reject(piece.type === "broken" ? piece.reason : TOO_LONG_FOR_TEXT, line);
    } else if (!isSalvaged) {
      prose.text += `${text}\n`;
      prose.lines++;
      if (prose.lines > LIMITS.textLines || prose.text.length > LIMITS.textLength) throw new InputError(tooMuchText());
      above.push(text);
      if (piece.type === "value") paragraph.push({ line, reason: UNKNOWN_FORMAT });
      else if (isFraming(text)) endParagraph();
      else if (piece.type === "other") paragraph.push({ line, reason: NOT_JSON });
      else if (/^\s*[{[]\s*$/.test(text) || /^\{"/.test(text) || KUBERNETES_JSON.test(text))
        decoder.reject(piece.reason, line);
      else paragraph.push({ line, reason: piece.reason });
    }
  }
  endParagraph();
}

/** An Event after a log prefix, or quoted in a sentence. */
function trailingJson(line: string): unknown {
  if (!/"(?:involvedObject|regarding)"/.test(line)) return undefined;
  return parseJson(line.slice(line.indexOf("{"), line.lastIndexOf("}") + 1));
}
