import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "./bundles.mjs";

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;

function noticeOf(folder) {
  const read = (file) => readFileSync(join(root, folder, file), "utf8").trim();
  const { name, version, license } = JSON.parse(read("package.json"));
  const files = readdirSync(join(root, folder)).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`${name} ${version}${license ? ` (${license.type ?? license})` : ""}`, ...files.map(read)].join("\n\n");
}

/** The licenses of the packages that these files come from, which have to go wherever their code goes. */
export function licensesOf(paths) {
  const folders = new Set(paths.flatMap((path) => PACKAGE_FOLDER.exec(path)?.[0] ?? []));
  return `${[...folders]
    .map(noticeOf)
    .sort()
    .join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}
