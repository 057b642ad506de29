import { expect, test } from "vitest";
import { notify } from "../../lib/core/work/reconcile.ts";
import { rankOf } from "../../lib/diagnosis/engine/signals.ts";
import { clusterStore } from "../../lib/diagnosis/rows.ts";
import {
  crashLoop,
  deleted,
  imageNotFound,
  jobCompleted,
  jobFailed,
  missingEnvSecret,
  missingSecret,
  probeRefused,
  pulled,
  readyFor,
  started,
  unschedulable,
} from "../support/happenings.ts";
import { timeline } from "../support/timeline.ts";

const statusAt = async (story: ReturnType<typeof timeline>, time: string) =>
  (await story.incidentsAt(time)).map(({ status }) => status).join();

test("a pull clears a mount, but not a Secret that the environment names", async () => {
  const story = timeline();
  const [mounting, creating] = [story.pod("east", "shop/cart"), story.pod("east", "shop/web")];
  story.every("1m", "0m", "5m", missingSecret(mounting, "cart-tls"), missingEnvSecret(creating, "web-db"));
  story.at("6m", pulled(mounting), pulled(creating));

  expect(await story.incidentsAt("15m")).toMatchObject([
    { cause: "container.secret-missing", status: "open" },
    { cause: "volume.secret-missing", status: "resolved" },
  ]);
});

test("a failure wins a tie, so the finding goes quiet; later evidence makes it resolved", async () => {
  const story = timeline();
  const pod = story.pod("east", "shop/cart");
  story.every("1m", "0m", "5m", missingSecret(pod, "cart-tls"));
  story.at("5m", pulled(pod));
  story.at("1h", started(pod));

  expect(await statusAt(story, "24m")).toBe("open");
  expect(await statusAt(story, "26m")).toBe("quiet");
  expect(await statusAt(story, "1h 5m")).toBe("resolved");
  expect(await story.heardUntil("2h")).toMatchObject([
    { kind: "post" },
    { kind: "reply", text: expect.stringContaining("Quiet") },
  ]);
  expect(story.messages()[0].text).toContain("Resolved");
});

test("each reporter's silence is outwaited before anything is called quiet", async () => {
  const story = timeline();
  story.at("0m", unschedulable(story.pod("east", "ml/trainer")), jobFailed(story.thing("east", "Job", "db/migrate")));

  expect(await statusAt(story, "44m")).toBe("open,open");
  expect(await statusAt(story, "119m")).toBe("open,quiet");
  expect(await statusAt(story, "121m")).toBe("quiet,quiet");
});

test("a restart does not clear a crash loop; ten stable minutes of state do", async () => {
  const story = timeline();
  const pod = story.pod("east", "shop/web");
  story.every("1m", "0m", "10m", crashLoop(pod));
  story.at("11m", started(pod), readyFor(pod, 0));

  expect(await statusAt(story, "20m")).toBe("open");
  expect(await statusAt(story, "22m")).toBe("resolved");
});

test("a rollout clears a deleted pod once its replacement has started, even if the old pod fails once more", async () => {
  const story = timeline();
  const [old, fresh] = [story.pod("east", "shop/web"), story.pod("east", "shop/web")];
  story.every("1m", "0m", "10m", imageNotFound(old));
  story.at("9m 56s", started(fresh));
  story.every("10s", "10m", "10m 30s", probeRefused(fresh));
  story.at("10m 8s", deleted(old));

  expect(await statusAt(story, "14m")).toBe("resolved");
});

test.each([
  ["has no replacement", () => []],
  ["has only an older sibling", (story, sibling) => story.at("0m", started(sibling))],
])("a deleted pod that %s goes quiet", async (_, arrange) => {
  const story = timeline();
  const pod = story.pod("east", "shop/web");
  arrange(story, story.pod("east", "shop/web"));
  story.every("1m", "1m", "10m", imageNotFound(pod));
  story.at("11m", deleted(pod));

  expect(await statusAt(story, "1h")).toBe("quiet");
});

test("a CronJob's next success clears its failed run", async () => {
  const story = timeline();
  story.at("0m", jobFailed(story.thing("east", "Job", "db/export-29970000")));
  story.at("30m", jobCompleted(story.thing("east", "Job", "db/export-29970030")));

  expect(await story.incidentsAt("35m")).toMatchObject([{ workloads: ["db/export"], status: "resolved" }]);
});

test("unsigned input neither clears nor replaces what is signed", async () => {
  const story = timeline();
  const pod = story.pod("east", "shop/cart");
  story.sent({ signed: true }).every("1m", "0m", "4m", missingSecret(pod, "cart-tls"));
  story.at("5m", missingSecret(pod, "cart-tls"));
  story.at("6m", started(pod));

  expect(await story.incidentsAt("15m")).toMatchObject([{ status: "open", occurrences: 5 }]);
});

test("counts never fall as old signals are deleted, and a late redrive is not counted again", async () => {
  const story = timeline();
  const jobs = Array.from({ length: 40 }, (_, hour) => story.thing("east", "Job", `db/export-${29970000 + hour * 60}`));
  for (const [hour, job] of jobs.entries()) story.at(`${hour}h`, jobFailed(job));
  story.sent({ arrives: "39h" }).at("0h", jobFailed(jobs[0]));

  expect(await story.incidentsAt("39h 30m")).toMatchObject([{ status: "open", occurrences: 40, objects: 40 }]);
  const { failures, findings } = clusterStore(story.ports.table, "east");
  expect(await failures.count()).toBeLessThanOrEqual(27);

  expect(await story.incidentsAt("80h")).toMatchObject([{ status: "quiet", occurrences: 40, objects: 40 }]);
  expect([await failures.count(), await findings.count()]).toEqual([0, 0]);
  expect(await story.ports.table.due(Number.POSITIVE_INFINITY)).toEqual([]);
});

test("a report that comes while its old signal is being deleted is kept, and told", async () => {
  const story = timeline();
  const cart = story.pod("east", "shop/cart");
  story.at("0h", missingSecret(cart, "cart-tls"));
  expect(await story.incidentsAt("25h")).toMatchObject([{ status: "quiet" }]);

  const { table, now } = story.ports;
  const { failures } = clusterStore(table, "east");
  const [old] = await failures.all();
  const remove = table.delete;
  table.delete = async (key, upToStamp) => {
    if (key.sort.endsWith(old.key)) {
      table.delete = remove;
      const again = { ...old, count: 2, lastSeen: now(), receivedAt: now(), rank: `0${rankOf(2, now())}` };
      await failures.putIfNewer(again.key, again, again.rank);
      await notify(story.ports, "cluster#east");
    }
    return remove(key, upToStamp);
  };
  expect((await story.incidentsAt("26h 10m")).map(({ status }) => status).sort()).toEqual(["open", "quiet"]);
});
