// What a whole fleet's joining, failing, recovering and falling silent takes, against the limits of DynamoDB and Lambda.
import { load } from "./load.mjs";

const CLUSTERS = Number(process.env.CLUSTERS ?? 10_000);
/** Beside the largest use of each measure, those that are this near to their limit are shown. */
const NEAR = Number(process.env.NEAR ?? 0.5);

const number = (value) => Math.round(value).toLocaleString("en-US");
const inWords = ({ used, limit, measure, where }) => `  ${number(used)} of ${number(limit)} ${measure}: ${where}`;

export async function measure() {
  const files = ["story", "limits"].map((name) => `test/support/large-fleet/${name}.ts`);
  const { largeFleetStory, usesIn } = await load("ten-thousand", ...files);
  const lines = [];
  let isWithin = true;
  const { fault, whileSilent, atEnd, slack } = await largeFleetStory(CLUSTERS, (phase, counts) => {
    const shown = usesIn(counts).flatMap((uses) =>
      uses.filter((use, rank) => rank === 0 || use.used > NEAR * use.limit),
    );
    isWithin &&= shown.every(({ used, limit }) => used <= limit);
    lines.push(`${phase}: a wake-up waited at most ${number(counts.queuedMs / 1000)} s`, ...shown.map(inWords));
  });
  const silent = whileSilent.find(({ cause }) => cause === "cluster.silent");
  const resolved = atEnd.filter(({ status }) => status === "resolved").length;
  const said = (kind) => slack.filter((entry) => entry.kind === kind).length;
  lines.push(
    `the fault reached ${number(fault.clusters.length)} clusters, and the silence ${number(silent?.clusters.length ?? 0)}`,
    `${resolved} incidents were resolved, in ${said("post")} posts, ${said("reply")} replies and ${said("edit")} edits`,
  );
  return {
    title: `A fleet of ${number(CLUSTERS)} clusters, on the virtual clock`,
    lines,
    goal: "no limit is passed, and both incidents reach every cluster and end",
    met: isWithin && resolved === 2 && [fault, silent].every((one) => one?.clusters.length === CLUSTERS),
  };
}
