import type { TriageCommand } from "../shared/options.ts";

export function addRejected(program: TriageCommand): void {
  const load = (): Promise<typeof import("./run.ts")> => import("./run.ts");
  const rejected = program
    .command("rejected")
    .description("list the messages that were set aside, show one, send them again or drop them")
    .option("--cluster <name>", "only those sent as this cluster")
    .groupOptions()
    .examples("triage rejected --stage prod", "triage rejected resend --cluster prod-eu --stage prod")
    .action(async (options) => (await load()).list(options));

  rejected
    .command("show")
    .description("print one whole; only --json gives its exact text")
    .argument("<id>", "its id, or the start of it")
    .action(async (id) => (await load()).show(id, rejected.opts()));

  rejected
    .command("resend")
    .description("queue messages again, with their signatures, and take them off the list")
    .argument("[ids...]", "their ids, or the starts of them")
    .option("--all", "every one")
    .action(async (ids, options) => (await load()).sendAgain(ids, { ...rejected.opts(), ...options }));

  rejected
    .command("drop")
    .description("delete messages for good")
    .argument("[ids...]", "their ids, or the starts of them")
    .option("--all", "every one")
    .action(async (ids, options) => (await load()).drop(ids, { ...rejected.opts(), ...options }));
}
