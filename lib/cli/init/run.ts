import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { join as shellLine } from "shlex";
import { create as createArchive } from "tar";
import { devDependencies, files, name, version } from "../../../package.json";
import lock from "../../../package-lock.json";
import { systemReason } from "../../core/error-message.ts";
import { InputError } from "../../core/input-error.ts";
import { CONFIG_FILES, DEFAULT_CONFIG_FILE } from "../../runtime/config/load.ts";
import { oneLine, printLines } from "../shared/terminal.ts";

/** This code runs from dist/cli. */
const PACKAGE_ROOT = fileURLToPath(new URL("../../", import.meta.url));
const INSTALLED = `node_modules/${name}`;
const ARCHIVE = `${name}-${version}.tgz`;

const CONFIG = `# yaml-language-server: $schema=./${INSTALLED}/dist/triage.schema.json
# Every key is in ${INSTALLED}/docs/configuration.md. Try a change with \`npx triage check\`.
slack:
  channel: "#fleet-alerts"

# clusters:
#   - name: "prod-*"
#     labels: { env: prod }
# routes:
#   - match: { namespace: "billing*", clusterLabels: { env: prod } }
#     channel: "#billing-oncall"
`;

const NEEDED = {
  scripts: {
    package: `node ${INSTALLED}/infra/ship-config.mjs && osls package`,
    deploy: `node ${INSTALLED}/infra/ship-config.mjs && osls deploy`,
  },
  dependencies: { [name]: `file:${ARCHIVE}` },
  devDependencies: { osls: devDependencies.osls },
};

/** No registry has this package, so the folder gets the very release that wrote it, laid out as `npm pack` would. */
function archive(): Promise<Buffer> {
  const left = files.filter((path) => path.startsWith("!")).map((path) => path.slice(1));
  const taken = ["package.json", "README.md", "LICENSE", ...files.filter((path) => !path.startsWith("!"))];
  const filter = (path: string): boolean => !left.includes(path);
  return createArchive({ cwd: PACKAGE_ROOT, prefix: "package", gzip: true, portable: true, filter }, taken).concat();
}

/** osls asks for the newest AWS SDK. The first install takes the tested versions from here, and drops what it does not need. */
const LOCK = { lockfileVersion: lock.lockfileVersion, packages: { ...lock.packages, "": {} } };

const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

async function contents(configName: string): Promise<Record<string, string | Buffer>> {
  const service = await readFile(join(PACKAGE_ROOT, "serverless.yml"), "utf8");
  return {
    [configName]: CONFIG,
    "serverless.yml": service.replaceAll("infra/", `${INSTALLED}/infra/`),
    "package.json": json({ name: `${name}-deployment`, private: true, ...NEEDED }),
    "package-lock.json": json(LOCK),
    ".gitignore": "node_modules\ndist\n.serverless\n",
    [ARCHIVE]: await archive(),
  };
}

function refuse(path: string, error: NodeJS.ErrnoException): never {
  throw new InputError(`cannot create ${path}: ${systemReason(error)}`);
}

/** False when something has that name already. */
const createFile = (path: string, content: string | Buffer): Promise<boolean> =>
  writeFile(path, content, { flag: "wx" }).then(
    () => true,
    (error: NodeJS.ErrnoException) => (error.code === "EEXIST" ? false : refuse(path, error)),
  );

export async function run(folder: string): Promise<void> {
  await mkdir(folder, { recursive: true }).catch((error) => refuse(`the folder ${folder}`, error));
  const configName = CONFIG_FILES.find((file) => existsSync(join(folder, file))) ?? DEFAULT_CONFIG_FILE;
  const lines: string[] = [];
  const steps = folder === "." ? [] : [["cd", folder]];
  for (const [file, content] of Object.entries(await contents(configName))) {
    const path = join(folder, file);
    const created = await createFile(path, content);
    lines.push(oneLine(created ? `wrote ${path}` : `kept  ${path}, which was there already`));
    if (file !== "package.json" || created) continue;
    for (const [section, entries] of Object.entries(NEEDED)) {
      steps.push(["npm", "pkg", "set", ...Object.entries(entries).map(([key, value]) => `${section}.${key}=${value}`)]);
    }
  }
  steps.push(["npm", "install"], ["npm", "run", "deploy", "--", "--region", "eu-west-1", "--verbose"]);
  await printLines([
    ...lines,
    "",
    `Name your channel in ${configName}, then:`,
    ...steps.map((step) => `  ${oneLine(shellLine(step))}`),
    "",
    `After the install, ${INSTALLED}/docs/deploy.md says how to connect Slack and the clusters.`,
  ]);
}
