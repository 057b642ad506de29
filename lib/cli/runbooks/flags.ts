import type { TriageCommand } from "../shared/options.ts";

export function addRunbooks(program: TriageCommand): void {
  const runbooks = program
    .command("runbooks")
    .description("list a stack's runbooks, or pause or resume them with no deploy")
    .groupOptions()
    .examples(
      "triage runbooks --region eu-west-1",
      'triage runbooks pause --reason "OLM upgrade" --region eu-west-1',
      "triage runbooks resume recreate-catalog-pod --region eu-west-1",
    );
  runbooks
    .command("list", { isDefault: true })
    .description("show each runbook's mode, state and use of its limit")
    .action(async () => (await import("./run.ts")).list(runbooks.opts()));
  runbooks
    .command("pause")
    .description("start no run, and hand no action to an agent")
    .argument("[name]", "one runbook (default: all)")
    .option("--reason <text>", "why, for whoever finds it paused")
    .action(async (name, options) => (await import("./run.ts")).pause({ ...runbooks.opts(), ...options, name }));
  runbooks
    .command("resume")
    .description("lift the pause of all; with a name, lift that runbook's pause, breaker and stops")
    .argument("[name]", "one runbook")
    .action(async (name) => (await import("./run.ts")).resume({ ...runbooks.opts(), name }));
}
