// Finds the output of `kubectl logs` in pasted text.

import { stripVTControlCharacters } from "node:util";
import { isCommand, logsCommandIn } from "../command.ts";
import { isHeading, isRowOrHeader, isSurelyProse, squeeze } from "../shapes.ts";
import type { Extracted, PastedLog, RawFormat } from "./format.ts";

const FENCE = /^\s*(?:```|~~~|\{(?:code|noformat)\b|<\/?(?:pre|code|details)>)/;
const PROMPT = /^(?:[$❯➜] |\[?[\w.-]{1,64}@[\w.-]{1,64}[: ][^$#]{0,200}[$#] |PS [A-Z]:)/;
/** A log may mention kubectl too, but further into its line. */
const TYPED = /^(?:[^\s]{0,80}[$#%>❯] ?|[`*]{1,2}|sudo )?(?:kubectl|microk8s|oc|kc|k)\b/;
const DESCRIPTION = /^(?:Name: [\w.-]+|(?:Init )?Containers:|(?:Last )?State: (?:Waiting|Running|Terminated))$/;
const DEFAULTED = /^(?:Error: )?Defaulted container "([\w-]+)" out of/;
const NO_LOG =
  /^(?:Error from server|error: (?:a container name|container \S+ is not valid)|unable to retrieve container logs)/;

const endsLog = (line: string): boolean =>
  PROMPT.test(line) ||
  (TYPED.test(line) && isCommand(line)) ||
  DESCRIPTION.test(line) ||
  isRowOrHeader(line) ||
  /^(?:#{2,6} |h[1-6]\. )/.test(line);

/** The logs that follow a command line, and the text without them. */
function read(text: string): Extracted {
  const logs: PastedLog[] = [];
  const rest: string[] = [];
  let open: PastedLog | undefined;
  let afterGap = false;
  for (const raw of text.split(/\r{0,2}\n|\r/)) {
    if (!open && !raw.includes("logs")) {
      rest.push(raw);
      continue;
    }
    const line = squeeze(stripVTControlCharacters(raw.slice(0, 400)));
    const mayBeCommand = line.includes(" logs ") && (!open || TYPED.test(line) || PROMPT.test(line));
    const command = mayBeCommand ? logsCommandIn(line) : undefined;
    const isFence = FENCE.test(line);
    const isRemark = afterGap && (isSurelyProse(line) || isHeading(line));
    if (command) {
      open = { ...command, lines: [] };
      logs.push(open);
    } else if (open && (isFence ? open.lines.length > 0 : isRemark || endsLog(line))) open = undefined;
    afterGap = line === "";
    if (!open || command || isFence || NO_LOG.test(line)) rest.push(raw);
    else if (DEFAULTED.test(line)) open.container ??= DEFAULTED.exec(line)?.[1];
    else if (line) open.lines.push(raw.replace(/^\*\*([^*].*)\*\*\s*$/, "$1"));
  }
  return { logs: logs.filter(({ lines }) => lines.length > 0), rest: rest.join("\n") };
}

export const podLogs: RawFormat = { reads: "raw", matches: (text) => text.includes(" logs "), read };
