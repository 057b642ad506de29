import { expect, onTestFinished, test } from "vitest";
import { createPager, PAGER_SINKS } from "../../../lib/notify/sinks/index.ts";
import { ROLES } from "../../../lib/notify/sinks/roles.ts";
import { configSchema } from "../../../lib/runtime/config/schema.ts";
import { startPagers } from "../../../lib/runtime/local/pagers.ts";
import { startTicketsAndTeams } from "../../../lib/runtime/local/tickets-and-teams.ts";
import { SINK_FAKES } from "../../support/sink-fakes.ts";

test.each(PAGER_SINKS)("a local trial of $type reaches a stand-in, and not the service", async ({ type, role }) => {
  const service = await SINK_FAKES[type]();
  const config = configSchema.parse({ [ROLES[role].section]: [service.settings] });
  const [pagers, others] = [await startPagers(config.pagers ?? []), await startTicketsAndTeams(config)];
  onTestFinished(pagers.close);
  onTestFinished(others.close);

  const [settings] = [...pagers.pagers, ...(others.tickets ?? []), ...(config.teamsChannels ?? [])];
  const [[, secret]] = [...pagers.secrets, ...others.secrets];
  const result = await createPager(async () => secret)(settings, { ...service.call("open"), step: "open" });
  expect(result).toMatchObject({ ok: true });
  expect([...pagers.entries(), ...others.entries()]).toMatchObject([{ pager: "duty", incident: "i-1" }]);
  expect(service.opened()).toBe(0);
});
