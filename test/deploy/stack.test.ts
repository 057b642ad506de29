// What `osls deploy` uploads, held to cfn-lint and run on the Node that it names.
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { root } from "../../infra/bundles.mjs";
import { UPLOADED } from "../support/deploy-account.ts";
import { deployProject } from "../support/deploy-project.ts";
import { fetched, run } from "./programs.ts";

const ARN = "arn:aws:%:eu-west-1:111122223333:";
const match = { cause: "node.*" };
const actions = [
  { type: "webhook", url: "https://example.com", secretParameter: "/a/b" },
  { type: "ssm-automation", document: "Repair", passRole: "arn:aws:iam::111122223333:role/repair" },
  { type: "step-functions", stateMachineArn: `${ARN.replace("%", "states")}stateMachine:repair` },
];

const VARIANTS = {
  plain: {},
  "every-option": {
    params: [
      `senders=111122223333,${ARN.replace("%", "sns")}events,${ARN.replace("%", "events")}rule/kubernetes`,
      "organization=o-a1b2c3d4e5",
      "alarmEmail=oncall@example.com",
    ],
    config: { runbooks: actions.map((action) => ({ name: action.type, mode: "auto", match, action })) },
  },
  "no-gateway": { params: ["gatewayUrl=none"] },
  "no-slack": { params: ["slackUrl=none"] },
  "no-url-and-quota-10": { params: ["gatewayUrl=none", "slackUrl=none"], quota: 10 },
};

/** conda-forge's `cfn-lint` command names a module that the package lacks, so this calls its Python API. */
const LINT = `
import sys
from cfnlint.api import lint_by_config
for found in lint_by_config({"templates": sys.argv[1:], "regions": ["us-east-1", "eu-west-1"]}):
    print(f"{found.filename}: {found.rule.id} {found.message} {getattr(found, 'path', '')}")
`;

const folder = await mkdtemp(join(tmpdir(), "fleet-triage-templates-"));
const templates = {};
afterAll(() => rm(folder, { recursive: true }));

beforeAll(async () => {
  const { account, deploy, file, template, close } = await deployProject();
  try {
    for (const [name, { params = [], config = {}, quota = 1000 }] of Object.entries(VARIANTS)) {
      Object.assign(account, { template: undefined, quota });
      await writeFile(file("triage.yaml"), JSON.stringify(config));
      expect(await deploy(...params.map((param) => `--param=${param}`))).toContain(UPLOADED);
      templates[name] = template();
    }
  } finally {
    await close();
  }
});

test("cfn-lint finds nothing in any variant, though it does in a template that is broken", async () => {
  const { Table: _, ...Resources } = templates.plain.Resources;
  const all = { ...templates, broken: { ...templates.plain, Resources } };
  for (const [name, template] of Object.entries(all)) await writeFile(join(folder, name), JSON.stringify(template));

  const python = join(await fetched("cfn-lint", "1.47"), "python");
  const { stdout } = await run(python, ["-c", LINT, ...Object.keys(all)], { cwd: folder });
  const findings = stdout.trim().split("\n");
  expect(findings.filter((finding) => !finding.startsWith("broken:"))).toEqual([]);
  expect(findings).toContainEqual(expect.stringMatching(/^broken: E\d+ .*'Table'/));
});

test("the functions work, and print no warning, on the Node that the template names", async () => {
  const functions = Object.values(templates.plain.Resources).filter(({ Type }) => Type === "AWS::Lambda::Function");
  const [runtime, ...others] = new Set(functions.map(({ Properties }) => Properties.Runtime));
  expect(others).toEqual([]);
  const [, major] = /^nodejs(\d+)\.x$/.exec(runtime);

  const node = join(await fetched("nodejs", major), "node");
  const vitest = ["node_modules/vitest/vitest.mjs", "run", "--config", "test/vitest.config.ts"];
  const env = { ...process.env, LAMBDA_NODE: major, NO_COLOR: "1" };
  const { stdout } = await run(node, [...vitest, "test/e2e/every-function.test.ts"], { cwd: root, env });
  expect(stdout).toMatch(/Tests +1 passed/);
});
