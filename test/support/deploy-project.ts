import { execFile } from "node:child_process";
import { cp, mkdtemp, rm, symlink } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root } from "../../infra/bundles.mjs";
import { startAccount } from "./deploy-account.ts";

/** A copy of the built project, whose `osls` talks to an account on loopback. */
export async function deployProject() {
  const folder = await mkdtemp(join(tmpdir(), "fleet-triage-redeploy-"));
  for (const path of ["serverless.yml", "package.json", "infra", "dist"]) {
    await cp(join(root, path), join(folder, path), { recursive: true });
  }
  await symlink(join(root, "node_modules"), join(folder, "node_modules"));
  const account = await startAccount();
  const settings = () => ({ cwd: folder, env: { PATH: process.env.PATH, HOME: folder, ...account.env } });
  const osls = (...args) =>
    new Promise((resolve) =>
      execFile(process.execPath, ["node_modules/osls/bin/serverless.js", ...args], settings(), (_, stdout, stderr) =>
        resolve(stdout + stderr),
      ),
    );
  return {
    account,
    osls,
    deploy: (...args) => osls("deploy", "--force", ...args),
    file: (name) => join(folder, name),
    template: () => JSON.parse(account.template),
    close: async () => void (await Promise.all([account.close(), rm(folder, { recursive: true })])),
  };
}
