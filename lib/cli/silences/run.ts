import { minuteOf } from "../../core/time.ts";
import { describeMatch } from "../../diagnosis/match/match.ts";
import type { Silence } from "../../notify/policy/silence.ts";
import { isActive } from "../../notify/policy/silences.ts";
import { listSilences } from "../../notify/silences.ts";
import { connect } from "../shared/connect.ts";
import { table } from "../shared/layout.ts";
import type { StackOptions } from "../shared/options.ts";
import { silenceJson } from "../shared/print-silences.ts";
import { oneLine, printJson, printLines } from "../shared/terminal.ts";

export async function run(options: StackOptions): Promise<void> {
  const stack = await connect(options);
  const [silences, now] = [await listSilences(stack), stack.now()];
  await (options.json
    ? printJson(silences.map((one) => silenceJson(one, now)))
    : printLines(silenceTable(silences, now)));
}

function silenceTable(silences: Silence[], now: number): string[] {
  if (silences.length === 0) return ["No silence or maintenance window is in force, or to come."];
  const rows = silences.map((silence) => ({
    id: silence.id,
    from: isActive(silence, now) ? "in force" : minuteOf(silence.from ?? now),
    "until (utc)": minuteOf(silence.until),
    match: oneLine(describeMatch(silence.match) + (silence.channel ? ` in ${silence.channel}` : "")),
    owner: oneLine(silence.owner ?? "-"),
    reason: oneLine(silence.reason),
  }));
  return table(rows);
}
