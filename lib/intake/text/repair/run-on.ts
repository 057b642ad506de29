import { DESCRIBE_KEY } from "../shapes.ts";
import { AGE } from "../times.ts";

/** Comment boxes that ignore line breaks leave a whole table on one line. These find where its lines began. */
const POD_ROW = String.raw`[a-z0-9][a-z0-9./-]* \d+/\d+ [A-Z]\S* \d+ `;
const POD_HEADER = "NAME READY STATUS RESTARTS AGE";
const COMMAND = "(?:oc|kubectl) [a-z-]";
const DESCRIBED_ROW = `(?:Normal|Warning) [A-Za-z]+ ${AGE} `;
const LISTED_ROW = `${AGE} (?:Normal|Warning) [A-Za-z]+ [A-Za-z]+/`;
const FIELD = `${DESCRIBE_KEY}: |(?<!Last )State: |(?<!Init )Containers: |\\S+: Container ID:`;

const before = (...starts: string[]): RegExp => new RegExp(` (?=${starts.join("|")})`);

const RUN_ON: [sign: RegExp, breaks: RegExp][] = [
  [/(?:^| )Name: \S+ Namespace: /, before("Name: \\S+ Namespace: ", FIELD)],
  [new RegExp(` ${DESCRIBED_ROW}`), before("Events: Type ", "-{4} -{6} ", DESCRIBED_ROW)],
  [new RegExp(`NAMESPACE LAST SEEN .{0,80} ${LISTED_ROW}`), before("NAMESPACE LAST", `[a-z0-9-]+ ${LISTED_ROW}`)],
  [new RegExp(`(?<!NAMESPACE )LAST SEEN .{0,80} ${LISTED_ROW}`), before("LAST SEEN", LISTED_ROW)],
  [new RegExp(`NAMESPACE ${POD_HEADER} .{0,400}/`), before(COMMAND, "NAMESPACE NAME ", `[a-z0-9-]+ ${POD_ROW}`)],
  [new RegExp(`(?<!NAMESPACE )${POD_HEADER} .{0,400}/`), before(COMMAND, POD_HEADER, POD_ROW)],
];

/** Every sign holds one of these, and nearly no line does. */
const ANY_SIGN = / (?:Namespace:|Normal|Warning|Events:|RESTARTS) /;

/** Field names also turn up inside messages, so events are cut off before fields are looked for. */
export function splitRunOn(line: string): string[] {
  if (!ANY_SIGN.test(line)) return [line];
  const events = line.indexOf(" Events: Type ");
  if (events < 0 && !RUN_ON.some(([sign]) => sign.test(line))) return [line];
  const parts = events < 0 ? [line] : [line.slice(0, events), line.slice(events + 1)];
  return RUN_ON.reduce(
    (lines, [sign, breaks]) => lines.flatMap((part) => (sign.test(part) ? part.split(breaks) : [part])),
    parts,
  );
}
