import { stripVTControlCharacters } from "node:util";
import { InputError } from "../../core/input-error.ts";
import type { Decoder } from "../decoder.ts";
import { jsonPieces, NOT_JSON, parseJson } from "../json-pieces.ts";
import { LIMITS, MIB } from "../limits.ts";
import type { Reading } from "../reading.ts";
import { JSON_ENTRY } from "../text/formats/json-log.ts";
import { textChunks } from "./chunks.ts";
import { isFraming, type Prose, readDocument } from "./document.ts";
import { type LargeLists, largeLists, opensList } from "./large-lists.ts";
import { wholeLines } from "./lines.ts";
import type { Source } from "./sources.ts";

/** A file that goes on past this is judged by its head, and streamed if that is JSON Lines. */
const HEAD_LENGTH = 256 * 1024;
const JSON_LINES_SHARE = 0.6;
const LARGEST = `${LIMITS.documentLength / MIB} MiB`;

/** Feeds a file's structured content to the decoder, and returns the rest. */
export async function readSource(
  source: Source,
  decoder: Decoder & { reading: Reading<unknown> },
): Promise<Prose | undefined> {
  let held = "";
  let isStreaming: boolean | undefined;
  let line = 1;
  let lists: LargeLists | undefined;

  function tooLong(start: string): "skip" | "as-it-comes" {
    if (lists || opensList(held + start)) {
      lists ??= largeLists(decoder);
      return "as-it-comes";
    }
    decoder.reject(`the line is longer than ${LARGEST}`, line + held.split("\n").length - 1);
    return "skip";
  }

  for await (const lines of wholeLines(onlyText(textChunks(source.open())), LIMITS.documentLength, tooLong)) {
    held += lines;
    if (isStreaming === undefined && held.length >= HEAD_LENGTH) isStreaming = isJsonLines(held);
    if (!lists && !isStreaming && held.length > LIMITS.documentLength) {
      if (!opensList(held))
        throw new InputError(`it is larger than ${LARGEST}, which only JSON Lines or a JSON List may be`);
      lists = largeLists(decoder);
    }
    if (lists) {
      lists.write(held);
      held = "";
    } else if (isStreaming) {
      const texts = held.split("\n");
      if (held.endsWith("\n")) texts.pop();
      held = "";
      for (const text of texts) if (!decoder.hasGivenUp()) readLine(text, line++, decoder);
    }
    if (decoder.hasGivenUp()) break;
  }
  lists?.end();
  return isStreaming || lists ? undefined : readDocument(held, decoder);
}

async function* onlyText(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let isFirst = true;
  for await (const chunk of chunks) {
    if (isFirst && chunk.includes("\0") && !chunk.includes("{")) throw new InputError("it is not text");
    isFirst = false;
    yield chunk;
  }
}

function isJsonLines(text: string): boolean {
  const head = text.slice(0, HEAD_LENGTH);
  if (/^\s*(\{\s*\n|\[\s*\n|\[\{.*,\s*\n)/.test(head.replace(/\s{2,}/g, "\n"))) return false;
  const lines = text.split("\n", 1000).filter((line) => line.trim() !== "");
  // A kubelet's log is read as text, whatever its format.
  const records = lines.filter((line) => line.startsWith('{"') && !JSON_ENTRY.test(line));
  return records.length >= lines.length * JSON_LINES_SHARE;
}

function readLine(text: string, line: number, decoder: Decoder): void {
  const value = parseJson(text);
  if (value !== undefined) {
    decoder.read(value, line);
    return;
  }
  for (const piece of jsonPieces(stripVTControlCharacters(text), line)) {
    if (decoder.hasGivenUp()) return;
    if (piece.type === "value") decoder.read(piece.value, line);
    else if (piece.type === "broken") decoder.reject(piece.reason, line);
    else if (!isFraming(piece.text)) decoder.reject(NOT_JSON, line);
  }
}
