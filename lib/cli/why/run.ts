import { InputError } from "../../core/input-error.ts";
import { askWhy } from "../../runtime/interact/ask-why.ts";
import { isSubjectName } from "../../runtime/interact/command-text.ts";
import { whyJson, whyListing } from "../../runtime/interact/why/render.ts";
import type { QuestionOptions } from "../shared/questions.ts";
import { listingLines, portsFor } from "../shared/questions.ts";
import { printJson, printLines } from "../shared/terminal.ts";

export async function run(
  options: QuestionOptions & { workload: string; cluster?: string; limit: string },
): Promise<void> {
  const { workload, cluster, limit } = options;
  if (!isSubjectName(workload))
    throw new InputError(`"${workload}" is not a workload such as shop/cart, a node or a cluster`);
  if (!/^[1-9]\d{0,3}$/.test(limit))
    throw new InputError(`--limit takes a number from 1 to 9999; "${limit}" is not one`);
  const ports = await portsFor(options);
  const found = await askWhy(ports, { workload, cluster, channel: ports.channel, atMost: Number(limit) });
  return options.json ? printJson(whyJson(found)) : printLines(listingLines(whyListing(found)));
}
