import { InputError } from "../../core/input-error.ts";
import { approveByCode, codeOf, offerListing, offersOn } from "../../runtime/interact/act.ts";
import { type ActingOptions, actingOn, targetJson } from "../shared/acting.ts";
import { listingLines } from "../shared/questions.ts";
import { printJson, printLines } from "../shared/terminal.ts";
import { userName } from "../shared/user-name.ts";

type ApproveOptions = ActingOptions & { code?: string; as?: string };

async function list(options: ApproveOptions): Promise<void> {
  const { ports, target } = await actingOn(options);
  const offers = await offersOn(ports, target);
  if (options.json) {
    const listed = offers.map(({ id, runbook, label, targets }) => ({ code: codeOf({ id }), runbook, label, targets }));
    return printJson({ ...targetJson(target), offers: listed });
  }
  const { stage, region, local, channel, as = "YOUR_SLACK_MEMBER_ID" } = options;
  // A shell takes a word that starts with # for a comment.
  const flags = Object.entries({ stage, region, local, channel: channel?.replace(/^#/, ""), as }).flatMap(
    ([flag, value]) => (value ? `--${flag} ${value}` : []),
  );
  const command = `triage approve ${flags.join(" ")} ${target.situation.incident}`;
  return printLines(listingLines(offerListing(ports, target, offers, command)));
}

export async function run(options: ApproveOptions): Promise<void> {
  const { code, as: user = "" } = options;
  if (code === undefined) return list(options);
  if (!/^[UW][A-Z0-9]{1,19}$/.test(user))
    throw new InputError("give your Slack member id with --as, such as U024BE7LH; it is in your Slack profile");
  const { ports, target } = await actingOn(options);
  const done = await approveByCode(ports, target, code, { user, terminal: userName() });
  return options.json ? printJson({ ...targetJson(target), approved: code }) : printLines(listingLines(done));
}
