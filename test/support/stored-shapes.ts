// Reads the stored types in lib/**/format-N.ts as flat lists of fields, which can be pinned and compared.
import { readdirSync, readFileSync } from "node:fs";
import { parseSync, Visitor } from "rolldown/utils";
import type { Row } from "../../lib/core/table/table.ts";

export interface Field {
  optional: boolean;
  /** `string`, `number`, `boolean`, `null`, `list`, `tuple`, `map`, `object`, `opaque` or a quoted word. Sorted. */
  values: string[];
}

/** By partition, prefix and path, such as `cluster# failure# .object.uid`. A row itself has the empty path, and a later format's number follows the prefix. */
export type Shapes = Map<string, Field>;

const LIB = new URL("../../lib/", import.meta.url);

export const formatFiles = (): { file: string; source: string }[] =>
  readdirSync(LIB, { recursive: true })
    .filter((file) => /\bformat-\d\.ts$/.test(file))
    .map((file) => ({ file, source: readFileSync(new URL(file, LIB), "utf8") }));

const KEYWORDS = {
  TSStringKeyword: "string",
  TSNumberKeyword: "number",
  TSBooleanKeyword: "boolean",
  TSNullKeyword: "null",
  TSObjectKeyword: "opaque",
};

export function shapesOf(sources: string[]): Shapes {
  const declared = new Map();
  const rows: [key: string, type: object][] = [];
  for (const source of sources) {
    new Visitor({
      TSInterfaceDeclaration: (node) => declared.set(node.id.name, node),
      TSTypeAliasDeclaration: (node) => declared.set(node.id.name, node.typeAnnotation),
      CallExpression({ callee, arguments: [partition, prefix, version], typeArguments }) {
        if (callee.name === "rowKind")
          rows.push([`${partition.value} ${prefix.value}${version?.value ?? ""} `, typeArguments.params[0]]);
      },
    }).visit(parseSync("format-1.ts", source, { preserveParens: false }).program);
  }

  function named(name: string) {
    if (!declared.has(name))
      throw new Error(`A stored type uses ${name}, which no format-1.ts declares. Spell it out.`);
    return declared.get(name);
  }

  const objectOf = (members) => ({
    value: "object",
    parts: new Map(
      members.map((field) => [`.${field.key.name}`, [field.typeAnnotation.typeAnnotation, field.optional]]),
    ),
  });
  const merged = (types) =>
    types
      .map(variantsOf)
      .reduce((all, more) => all.flatMap((a) => more.map((b) => ({ ...a, parts: new Map([...a.parts, ...b.parts]) }))));
  const holding = (value: string, parts: [string, object][]) => [
    { value, parts: new Map(parts.map(([step, type]) => [step, [type, false]])) },
  ];

  /** The members of a union, each with the type and optionality of its parts. */
  function variantsOf(node) {
    switch (node.type) {
      case "TSUnionType":
        return node.types.flatMap(variantsOf);
      case "TSIntersectionType":
        return merged(node.types);
      case "TSUndefinedKeyword":
        return [];
      case "TSLiteralType":
        return holding(JSON.stringify(node.literal.value), []);
      case "TSArrayType":
        return holding("list", [["[]", node.elementType]]);
      case "TSTupleType":
        return holding(
          "tuple",
          node.elementTypes.map((type, index) => [`.${index}`, type]),
        );
      case "TSTypeLiteral":
        return [objectOf(node.members)];
      case "TSInterfaceBody":
        return [objectOf(node.body)];
      case "TSInterfaceDeclaration":
        return merged([...node.extends.map(({ expression }) => named(expression.name)), node.body]);
      case "TSTypeReference":
        if (node.typeName.name !== "Record") return variantsOf(named(node.typeName.name));
        return holding("map", [[".*", node.typeArguments.params[1]]]);
      default:
        if (node.type in KEYWORDS) return holding(KEYWORDS[node.type], []);
        throw new Error(`A stored type uses a ${node.type}. Spell it out.`);
    }
  }

  const shapes: Shapes = new Map();
  function add(path: string, types: object[], optional: boolean): void {
    const variants = types.flatMap(variantsOf);
    shapes.set(path, { optional, values: [...new Set(variants.map(({ value }) => value))].sort() });
    for (const step of new Set(variants.flatMap(({ parts }) => [...parts.keys()]))) {
      const having = variants.filter(({ parts }) => parts.has(step));
      const parts = having.map((variant) => variant.parts.get(step));
      const someLackIt = variants.some((variant) => variant.value === having[0].value && !variant.parts.has(step));
      add(
        path + step,
        parts.map(([type]) => type),
        someLackIt || parts.some(([, mayLack]) => mayLack),
      );
    }
  }
  for (const [key, type] of rows) {
    if (shapes.has(key)) throw new Error(`Two kinds of row have the key ${key}`);
    add(key, [type], false);
  }
  return shapes;
}

const lineOf = (path: string, { optional, values }: Field): string =>
  `${path}${optional ? "?" : ""}: ${values.join(" | ")}`;

export const printShapes = (shapes: Shapes): string =>
  [...shapes.keys()]
    .sort()
    .map((path) => `${lineOf(path, shapes.get(path))}\n`)
    .join("");

export const parseShapes = (text: string): Shapes =>
  new Map(
    [...text.matchAll(/^(.*?)(\??): (.*)$/gm)].map(([, path, optional, values]) => [
      path,
      { optional: optional === "?", values: values.split(" | ") },
    ]),
  );

const LAST_STEP = /(?<= \S*)(\.[^.[ ]+|\[\])$/;

/** Every change but a new optional field or a new kind of row. */
export function breakingChanges(pinned: Shapes, now: Shapes): string[] {
  const changed = [...pinned].flatMap(([path, field]) => {
    if (!now.has(path)) return [`gone: ${lineOf(path, field)}`];
    const line = lineOf(path, now.get(path));
    return line === lineOf(path, field) ? [] : [`changed to: ${line}`];
  });
  const required = [...now]
    .filter(([path, { optional }]) => !optional && !pinned.has(path) && pinned.has(path.replace(LAST_STEP, "")))
    .map(([path, field]) => `new, and not optional: ${lineOf(path, field)}`);
  return [...changed, ...required];
}

/** Where a stored row differs from the shape of its kind. */
export function misfits(shapes: Shapes, row: Row<unknown>): string[] {
  const prefix = row.sort.replace(/#.*/s, "#") + (row.version ?? "");
  const keys = [row.partition, row.partition.replace(/#.*/s, "#")].map((partition) => `${partition} ${prefix} `);
  return misfitsAt(shapes, keys.find((key) => shapes.has(key)) ?? keys[1], JSON.parse(JSON.stringify(row.value)));
}

function misfitsAt(shapes: Shapes, path: string, value: unknown): string[] {
  const values = shapes.get(path)?.values;
  if (!values) return [`${path} is in no stored type`];
  const wrong = [`${path} is not ${values.join(" or ")}`];
  if (value === null || typeof value !== "object") {
    return values.includes(JSON.stringify(value)) || (value !== null && values.includes(typeof value)) ? [] : wrong;
  }
  const kinds = Array.isArray(value) ? ["list", "tuple"] : ["object", "map", "opaque"];
  const kind = kinds.find((name) => values.includes(name));
  if (!kind) return wrong;
  if (kind === "opaque") return [];
  const stepTo = (key: string) => ({ list: "[]", map: ".*" })[kind] ?? `.${key}`;
  const present = new Set(Object.keys(value).map((key) => path + stepTo(key)));
  const start = `${path}.`;
  const fields = kind === "object" ? [...shapes.keys()].filter((other) => other.startsWith(start)) : [];
  return [
    ...Object.entries(value).flatMap(([key, part]) => misfitsAt(shapes, path + stepTo(key), part)),
    ...fields
      .filter((other) => !shapes.get(other).optional && !present.has(other) && other.replace(LAST_STEP, "") === path)
      .map((other) => `${other} is missing`),
  ];
}
