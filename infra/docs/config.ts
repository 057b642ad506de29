import { MEANINGS } from "./config-meanings.ts";
import { code, codes, noted, page, table } from "./markdown.ts";

interface JsonSchema {
  properties?: Record<string, JsonSchema>;
  additionalProperties?: JsonSchema | boolean;
  items?: JsonSchema;
  anyOf?: JsonSchema[];
  oneOf?: JsonSchema[];
  enum?: string[];
  const?: string;
  default?: unknown;
}

/** Schemas that several keys use, which are listed once. */
const SHARED: [RegExp, string][] = [
  [/^(routes|silences|runbooks)\.match\./, "match."],
  [/^(slack|routes)\.mention\./, "mention."],
  [/^(causes|overrides)\.hint\./, "hint."],
];

/** The schema, and all that it can be or hold without going down a key. */
function forms(schema: JsonSchema): JsonSchema[] {
  const inner = [...(schema.anyOf ?? schema.oneOf ?? []), schema.items, schema.additionalProperties];
  return [schema, ...inner.flatMap((one) => (typeof one === "object" ? forms(one) : []))];
}

function keysOf(schema: JsonSchema, prefix = ""): [string, JsonSchema][] {
  return forms(schema)
    .flatMap(({ properties = {} }) => Object.entries(properties))
    .flatMap(([key, value]): [string, JsonSchema][] => [[prefix + key, value], ...keysOf(value, `${prefix}${key}.`)]);
}

function choicesOf(schemas: JsonSchema[]): string {
  const choices = new Set(schemas.flatMap(forms).flatMap((form) => form.enum ?? form.const ?? []));
  return choices.size > 0 ? ` The choices are ${codes([...choices])}.` : "";
}

function defaultOf(schemas: JsonSchema[]): string {
  const value = schemas[0]?.default;
  if (Array.isArray(value)) return codes(value);
  return value === undefined || typeof value === "object" ? "" : code(String(value));
}

export function configPage(schema: JsonSchema): string {
  const keys = new Map<string, JsonSchema[]>();
  for (const [path, value] of keysOf(schema)) {
    const key = SHARED.reduce((name, [use, shared]) => name.replace(use, shared), path);
    keys.set(key, [...(keys.get(key) ?? []), value]);
  }
  const sections = [
    ...new Set([...Object.keys(schema.properties ?? {}), ...SHARED.map(([, name]) => name.slice(0, -1))]),
  ];
  const meanings = noted([...new Set([...sections, ...keys.keys()])], MEANINGS, "infra/docs/config-meanings.ts");
  const rowsOf = (section: string): string[][] =>
    meanings
      .filter(([key]) => key.startsWith(`${section}.`))
      .map(([key, meaning]) => {
        const schemas = keys.get(key) ?? [];
        return [code(key.slice(section.length + 1)), meaning + choicesOf(schemas), defaultOf(schemas)];
      });
  return page(
    "Config keys",
    "The config is optional. A command reads the file given with `--config`, or else `triage.yaml` or `triage.yml` in the working directory. Having both is an error. Run [`triage check`](../2-deploy/routing.md#check-the-config) after each change.",
    "A duration is written like `90s`, `10m`, `1h30m` or `2d`. Write a time with its zone; a date alone means its start in UTC. Quote a value that starts with `#`, `*`, `!` or `{`. The file is UTF-8, or UTF-16 with a byte-order mark, and at most 1 MiB.",
    ...sections.flatMap((section) => [
      `## ${section}`,
      MEANINGS[section] ?? "",
      table(["Key", "Meaning", "Default"], rowsOf(section)),
    ]),
  );
}
