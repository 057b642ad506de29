import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, expect, test } from "vitest";
import { version } from "../../package.json";
import { scatteredStorm } from "../bench/storm/scattered.mjs";
import { runTriage, TRIAGE } from "../support/run-triage.ts";

const folder = mkdtempSync(join(tmpdir(), "triage-cli-"));
afterAll(() => rmSync(folder, { recursive: true }));

function folderWith(name, config) {
  mkdirSync(join(folder, name));
  writeFileSync(join(folder, name, "triage.yaml"), config);
  return join(folder, name);
}

const jsonLines = (values) => values.map((value) => `${JSON.stringify(value)}\n`).join("");
const event = (name, reason, message, parts) => ({
  metadata: { name: `${name}.${reason}`, namespace: "shop" },
  involvedObject: { kind: "Pod", namespace: "shop", name },
  source: { component: "kubelet" },
  type: "Warning",
  reason,
  message,
  count: 20,
  firstTimestamp: "2026-03-01T02:00:00Z",
  lastTimestamp: "2026-03-01T02:30:00Z",
  ...parts,
});
const noSecret = event("cart-0", "FailedMount", 'MountVolume.SetUp failed for volume "tls" : secret "tls" not found');
const started = event("web-0", "Started", "Started container web", { type: "Normal" });
const OWN_CAUSE = `causes:
  - id: acme.licence
    match: { reason: Licence, message: 'for (?<feature>\\w+)' }
    subject: "{{feature}}"
    severity: critical
    hint: { title: "No licence for {{feature}}" }
    examples:
      - { message: expired for pdf, subject: pdf }
`;

test.each(["agent --help", "enroll -h", "help agent"])("%s lists the actions that can be allowed", (words) => {
  expect(runTriage(words.split(" ")).stdout).toMatch(/let runbooks\s+delete-pod,\s+evict-pod,/);
});

test("--help has examples, and loads no package but those that print it", () => {
  const script = (source) => `data:text/javascript,${encodeURIComponent(source)}`;
  const hook = `import { writeSync } from "node:fs";
    export const load = (url, context, next) => (writeSync(2, url + "\\n"), next(url, context));`;
  const register = `import { register } from "node:module"; register(${JSON.stringify(script(hook))});`;
  const { status, stdout, stderr } = runTriage(["--help"], {
    nodeArgs: ["--no-warnings", "--import", script(register)],
  });
  // The bundler heads each module with its path.
  const files = stderr.split("\n").filter((url) => url.startsWith("file:"));
  const code = files.map((url) => readFileSync(new URL(url), "utf8")).join("\n");
  const packages = Array.from(code.matchAll(/^\/\/ .*node_modules\/([^/\n]+)/gm), ([, name]) => name);
  expect([...new Set(packages)].sort()).toEqual(["commander", "picocolors"]);
  expect(stdout).toContain("Examples:");
  expect(status).toBe(0);
  expect(runTriage(["--version"]).stdout).toBe(`${version}\n`);
});

test.each([
  [[], /Usage/],
  [["explian"], /Did you mean explain/],
  [["classify", "--jsn"], /unknown option/],
  [["explain", "none.json"], /none\.json/],
  [["explain", "--config", "none.yaml"], /none\.yaml: no such file/],
  [["replay", "--tail", "10"], /--tail must be a duration/],
  [["replay", "--tail=-5m"], /--tail must be a duration/],
  [["replay", "--tail", "999d"], /at most 30d/],
  [["causes", "job.backof-limit"], /did you mean "job.backoff-limit"/],
  [["check"], /triage\.yaml: no such file/],
])("triage %j exits 2 and says why", (args, reason) => {
  const { status, stdout, stderr } = runTriage(args, { cwd: folder });
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toMatch(reason);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test("classify prints a line for each event, and reports the bad lines apart", () => {
  const node = event("n", "Starting", "Starting kubelet.", {
    type: "Normal",
    involvedObject: { kind: "Node", name: "n" },
  });
  const input = jsonLines([noSecret]) + '{"cut": \n'.repeat(12) + jsonLines([node]);
  const { status, stdout, stderr } = runTriage(["classify", "--json"], { input });
  expect(stdout).toBe(
    jsonLines([
      {
        kind: "Pod",
        namespace: "shop",
        name: "cart-0",
        reason: "FailedMount",
        cause: "volume.secret-missing",
        subject: "tls",
      },
      { kind: "Node", namespace: null, name: "n", reason: "Starting", cause: "noise", subject: null },
    ]),
  );
  expect(stderr).toMatch(/:2: skipped: /);
  expect(stderr).toContain("skipped 2 more, 12 in all");
  expect(status).toBe(0);
});

test("large output arrives whole through a pipe, and a reader may leave early", async () => {
  const file = join(folder, "storm.jsonl");
  writeFileSync(file, jsonLines([...scatteredStorm(5000)]));
  expect(runTriage(["classify", "--json", file]).stdout.split("\n")).toHaveLength(5001);

  const child = spawn(process.execPath, [TRIAGE, "classify", file]);
  child.stdout.once("data", () => child.stdout.destroy());
  expect(await Promise.all([text(child.stderr), once(child, "exit")])).toEqual(["", [0, null]]);
});

test("explain uses ./triage.yaml, and prints the worst first, as plain text with whole commands", () => {
  const cluster = "east-".repeat(12).concat("1");
  const input = jsonLines([noSecret, event("pdf-0", "Licence", "\u001b[2Jexpired for pdf")]);
  const { stdout } = runTriage(["explain", "--cluster", cluster], { input, cwd: folderWith("own", OWN_CAUSE) });
  expect(stdout).toMatch(/^CRITICAL No licence for pdf\n.*volume\.secret-missing.*2 problems/s);
  expect(stdout).toContain(` kubectl --context ${cluster} -n shop describe pod pdf-0\n`);
  expect(stdout).toContain("Message   expired for pdf");
  expect(stdout).not.toContain("\u001b");
});

test("explain says when nothing is wrong, and what it read", () => {
  expect(runTriage(["explain"], { input: jsonLines([started]) }).stdout).toBe(
    "Nothing is wrong. Read 1 event, up to 2026-03-01 02:30:00 UTC.\n",
  );
});

test("explain shows a failure that has not lasted apart from the problems", () => {
  const single = { count: 1, firstTimestamp: "2026-03-01T02:30:00Z" };
  const input = jsonLines([
    event("web-0", "Unhealthy", "Readiness probe failed: HTTP probe failed with statuscode: 503", single),
  ]);
  expect(runTriage(["explain"], { input }).stdout).toMatch(
    /^Not shown to have lasted.*probe\.bad-status.*does not show that this has lasted/s,
  );
  expect(JSON.parse(runTriage(["explain", "--json"], { input }).stdout)).toMatchObject({
    incidents: [],
    unsettled: [{ cause: "probe.bad-status" }],
  });
});

test("replay runs on for as long as --tail says", () => {
  const input = jsonLines([noSecret, started]);
  const replay = (tail) => JSON.parse(runTriage(["replay", "--json", "--tail", tail], { input }).stdout);
  expect(replay("0m").input).toEqual({ events: 2, objects: 0, rejected: 0 });
  expect(replay("10m")).toMatchObject({ incidents: [{ status: "open" }], slack: [{ kind: "post" }], runs: [] });
  expect(replay("3h").incidents).toMatchObject([{ status: "quiet" }]);
  expect(runTriage(["replay"], { input }).stdout).toMatch(/#fleet-alerts {2}post\n.*1 incident \(1 open\).*1 post/s);
});

test("check runs the examples, and gives the line of one that fails", () => {
  const good = runTriage(["check"], { cwd: folderWith("good", OWN_CAUSE) });
  expect(good).toMatchObject({ status: 0, stdout: "triage.yaml is valid: 1 cause, 0 overrides, 1 example passed.\n" });

  const bad = runTriage(["check", "--json"], { cwd: folderWith("bad", `${OWN_CAUSE}      - message: expired\n`) });
  expect(bad.status).toBe(2);
  expect(JSON.parse(bad.stdout).errors).toEqual([
    {
      file: "triage.yaml",
      line: 9,
      key: "causes[0].examples[1]",
      message: "is classified as unknown, not acme.licence",
    },
  ]);
});

test("check fails on a route that is never reached, and only warns of a runbook that nobody may approve", () => {
  const runbook = "runbooks:\n  - name: recreate-catalog-pod\n    mode: approve\n";
  expect(runTriage(["check"], { cwd: folderWith("unapproved", runbook) })).toMatchObject({
    status: 0,
    stderr: expect.stringContaining(
      "warning: triage.yaml:3: runbooks[0].mode: nobody may approve recreate-catalog-pod",
    ),
  });

  const cwd = folderWith(
    "shadowed",
    `${runbook}routes:\n  - channel: all\n  - { match: { cluster: a }, channel: a }\n`,
  );
  const { status, stdout } = runTriage(["check", "--json"], { cwd });
  expect(status).toBe(2);
  expect(JSON.parse(stdout)).toMatchObject({
    errors: [{ line: 6, key: "routes[1]", message: expect.stringContaining("never reached, as routes[0]") }],
    warnings: [{ line: 3 }],
  });
  expect(runTriage(["route", "node.not-ready", "--cluster=a"], { cwd }).stdout).toContain("Goes to all");
});

test("causes shows a user's cause like any other", () => {
  const { stdout } = runTriage(["causes", "acme.licence", "--json"], { cwd: folderWith("listed", OWN_CAUSE) });
  expect(JSON.parse(stdout)).toMatchObject({ family: "acme", hint: { title: "No licence for pdf" } });
});
