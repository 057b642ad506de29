import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, normalize } from "node:path/posix";
import { fileURLToPath } from "node:url";
import { parseSync, Visitor } from "rolldown/utils";
import { describe, expect, test } from "vitest";

const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** Each may import from itself and from those before it. */
const CAPABILITIES = "core config intake diagnosis incidents notify runbooks agent runtime cli".split(" ");
/** These are given the time and their ports, so they run alike in a function and in a replay. */
const DECISIONS = /^lib\/(diagnosis|incidents|notify\/policy|runbooks\/decisions)\//;
const SDK = /^@(aws|slack|kubernetes|smithy)|^(node:)?(fs|https?|http2|net|tls|child_process|timers)\b/;
/** The folders of test/ that cut across lib/. */
const OTHER_TESTS = "bench browser cluster deploy e2e infra samples scenarios support".split(" ");

interface Module {
  file: string;
  /** Files of ours, from the root, and packages by name. */
  imports: string[];
  /** Those that are left once types are erased. */
  loads: string[];
  types: string[];
  readsClock: boolean;
  hasWeakState: boolean;
}

function moduleOf(file: string, source: string): Module {
  const module: Module = { file, imports: [], loads: [], types: [], readsClock: false, hasWeakState: false };
  const imports = (name: unknown, kind?: string) => {
    if (typeof name !== "string") return;
    const target = name.startsWith(".") ? join(dirname(file), name) : name;
    module.imports.push(target);
    if (kind !== "type") module.loads.push(target);
  };
  let depth = 0;
  const scopes = ["FunctionDeclaration", "FunctionExpression", "ArrowFunctionExpression", "ClassBody"];
  const declares = ({ id }) => void (depth === 0 && id && module.types.push(id.name));
  new Visitor({
    ...Object.fromEntries(scopes.map((scope) => [scope, () => depth++])),
    ...Object.fromEntries(scopes.map((scope) => [`${scope}:exit`, () => depth--])),
    ImportDeclaration: ({ source, importKind }) => imports(source.value, importKind),
    ExportNamedDeclaration: ({ source, exportKind }) => imports(source?.value, exportKind),
    ExportAllDeclaration: ({ source, exportKind }) => imports(source.value, exportKind),
    ImportExpression: ({ source }) => imports(source.value),
    TSImportType: ({ source }) => imports(source.value, "type"),
    TSInterfaceDeclaration: declares,
    TSTypeAliasDeclaration: declares,
    ClassDeclaration: declares,
    MemberExpression({ object, property }) {
      if (["Date", "DateTime", "performance"].includes(object.name) && property.name === "now")
        module.readsClock = true;
    },
    NewExpression({ callee, arguments: given }) {
      if (callee.name === "Date" && given.length === 0) module.readsClock = true;
      if (depth === 0 && ["WeakMap", "WeakSet"].includes(callee.name)) module.hasWeakState = true;
    },
  }).visit(parseSync(file, source).program);
  return module;
}

const filesIn = (folder: string): string[] =>
  readdirSync(join(ROOT, folder), { recursive: true }).map((file) =>
    normalize(`${folder}/${file.replaceAll("\\", "/")}`),
  );

const modules = [...filesIn("lib"), ...filesIn("functions")]
  .filter((file) => file.endsWith(".ts"))
  .map((file) => moduleOf(file, readFileSync(join(ROOT, file), "utf8")));

/** Entry points, which are in no capability, come last. */
function rankOf(file: string): number {
  const rank = CAPABILITIES.findIndex((name) => file.startsWith(`lib/${name}/`));
  return rank < 0 ? CAPABILITIES.length : rank;
}

const wrongWay = (all: Module[]): string[] =>
  all.flatMap(({ file, imports }) =>
    imports
      .filter((to) => /^(lib|functions|test)\//.test(to) && rankOf(to) > rankOf(file))
      .map((to) => `${file} → ${to}`),
  );

function cycles(all: Module[]): string[] {
  const imports = new Map(all.map((module) => [module.file, module.imports]));
  const done = new Set<string>();
  function from(file: string, path: string[]): string[] {
    if (path.includes(file)) return [[...path.slice(path.indexOf(file)), file].join(" → ")];
    if (done.has(file)) return [];
    done.add(file);
    return [...new Set(imports.get(file))].flatMap((to) => from(to, [...path, file]));
  }
  return all.flatMap(({ file }) => from(file, []));
}

/** Follows what each decision loads, as a helper's SDK or clock would be the decision's too. */
function impurities(all: Module[]): string[] {
  const byFile = new Map(all.map((module) => [module.file, module]));
  const reached = new Set(all.filter(({ file }) => DECISIONS.test(file)));
  for (const { loads } of reached) for (const to of loads) if (byFile.has(to)) reached.add(byFile.get(to));
  return [...reached].flatMap(({ file, loads, readsClock }) => [
    ...loads.filter((name) => SDK.test(name)).map((name) => `${file} loads ${name}`),
    ...(readsClock ? [`${file} reads the clock`] : []),
  ]);
}

function declaredTwice(all: Module[]): string[] {
  const files = new Map<string, string[]>();
  for (const { file, types } of all) for (const name of types) files.set(name, [...(files.get(name) ?? []), file]);
  return [...files].filter(([, places]) => places.length > 1).map(([name, places]) => `${name}: ${places.join(", ")}`);
}

test("lib/ holds the capabilities and the library's entry point", () => {
  expect(readdirSync(join(ROOT, "lib")).sort()).toEqual([...CAPABILITIES, "library.ts"].sort());
  expect(modules.length).toBeGreaterThan(100);
});

test("a capability imports only from those before it, types too", () => {
  expect(wrongWay(modules)).toEqual([]);
});

test("no file imports itself by way of others", () => {
  expect(cycles(modules)).toEqual([]);
});

test("decisions load no SDK and read no clock", () => {
  const folders = new Set(modules.flatMap(({ file }) => DECISIONS.exec(file)?.[1] ?? []));
  expect(folders.size, "DECISIONS names a folder that is gone").toBe(DECISIONS.source.split("|").length);
  expect(impurities(modules)).toEqual([]);
});

test("no type name is declared twice", () => {
  expect(declaredTwice(modules.filter(({ file }) => !file.endsWith(".d.ts")))).toEqual([]);
});

test("no module hides state in a WeakMap or WeakSet", () => {
  expect(modules.filter(({ hasWeakState }) => hasWeakState).map(({ file }) => file)).toEqual([]);
});

test("test/ mirrors lib/", () => {
  const tests = filesIn("test").filter((file) => file.endsWith(".test.ts"));
  const folders = [...new Set(tests.map((file) => dirname(file).slice("test/".length)))];
  const mirrored = folders.filter((folder) => !OTHER_TESTS.includes(folder.split("/")[0]));
  expect(mirrored.filter((folder) => !existsSync(join(ROOT, "lib", folder)))).toEqual([]);
  expect(CAPABILITIES.filter((name) => !mirrored.some((folder) => folder.split("/")[0] === name))).toEqual([]);
});

describe("these checks notice", () => {
  test.each([
    'import type { A } from "../cli/a.ts";',
    'import "../cli/a.ts";',
    'export * from "../cli/a.ts";',
    'export type { A } from "../cli/a.ts";',
    'const load = () => import("../cli/a.ts");',
    'type A = import("../cli/a.ts").A;',
  ])("%s", (source) => {
    const pair = [
      moduleOf("lib/core/b.ts", source),
      moduleOf("lib/cli/a.ts", 'import type { B } from "../core/b.ts";'),
    ];
    expect(wrongWay(pair)).toEqual(["lib/core/b.ts → lib/cli/a.ts"]);
    expect(cycles(pair)).toEqual(["lib/core/b.ts → lib/cli/a.ts → lib/core/b.ts"]);
  });

  test("an SDK and a clock behind a helper", () => {
    const decision = moduleOf("lib/incidents/a.ts", 'import { b } from "../core/b.ts";');
    const helper = moduleOf("lib/core/b.ts", 'import "@slack/web-api"; export const b = () => Date.now();');
    expect(impurities([decision, helper])).toEqual([
      "lib/core/b.ts loads @slack/web-api",
      "lib/core/b.ts reads the clock",
    ]);
  });

  test("a name that an interface and a class share", () => {
    const pair = [moduleOf("a.ts", "interface Step {}"), moduleOf("b.ts", "export class Step {}")];
    expect(declaredTwice(pair)).toEqual(["Step: a.ts, b.ts"]);
  });

  test("a WeakMap of a module's, but not one that a function owns", () => {
    expect(moduleOf("a.ts", "const seen = { kept: new WeakMap() };").hasWeakState).toBe(true);
    expect(moduleOf("a.ts", "const memo = () => new WeakMap();").hasWeakState).toBe(false);
  });
});
