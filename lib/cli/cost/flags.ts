import { InvalidArgumentError, Option } from "commander";
import type { TriageCommand } from "../shared/options.ts";
import { DEFAULT_FLEET, WAYS_IN } from "./assumptions.ts";

const between =
  (least: number, most: number, form: RegExp, what: string) =>
  (text: string): number => {
    const value = Number.parseFloat(text);
    if (form.test(text) && value >= least && value <= most) return value;
    throw new InvalidArgumentError(`It must be ${what} from ${least} to ${most}.`);
  };
const whole = (least: number, most: number) => between(least, most, /^\d+$/, "a whole number");
const percentage = (most: number) => between(0, most, /^\d*\.?\d+%?$/, "a percentage");

export function addCost(program: TriageCommand): void {
  const { clusters, eventsPerHour, failingPercent } = DEFAULT_FLEET;
  program
    .command("cost")
    .description("estimate a month's AWS bill, by counting what the pipeline uses for a simulated fleet")
    .option("--clusters <count>", "the size of the fleet", whole(1, 100_000), clusters)
    .option("--events-per-hour <count>", "Event writes in each cluster", whole(0, 6000), eventsPerHour)
    .option("--failing <percent>", "the share of workloads with a lasting fault", percentage(20), failingPercent)
    .addOption(new Option("--via <way>", "how clusters send (default: agent, then exporter)").choices(WAYS_IN))
    .option("--json", "print JSON, with the counted requests and units")
    .examples("triage cost", "triage cost --clusters 100 --events-per-hour 60 --via agent --json")
    .action(async (options) => (await import("./run.ts")).run(options));
}
