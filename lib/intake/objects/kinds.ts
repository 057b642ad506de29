import type * as z from "zod";
import type { Spec } from "../spec.ts";
import type { Facts, PastedState } from "../text/sighting.ts";
import type { TextClock } from "../text/times.ts";
import type { KindFields } from "./fields.ts";

export type Cells = Partial<Record<string, string>>;

/** One form of a kind's table in `kubectl get`. Lines come with single spaces. */
export interface TableLayout<Own = unknown> {
  /** Both match what follows the name. The row's named groups are its cells. */
  header: RegExp;
  row: RegExp;
  /** Matches a whole row that is distinct enough to be read after `grep` has dropped its header. */
  alone?: RegExp;
  /** A piece of another table's row may look like its rows, so they count only under their header. */
  needsHeader?: boolean;
  facts?(cells: Cells, clock: TextClock): KindFields<Own>;
  spec?(cells: Cells): Spec;
}

/** Reads what is compared with other objects, from an object and from the fields of its description. */
export interface SpecReader {
  schema: z.ZodType<Spec>;
  described(fields: string[]): Spec;
}

/** What `describe` printed above its events, as lines with single spaces and no indentation. */
export interface Description {
  fields: string[];
  /** The lines before the first nested section. */
  top: string[];
  /** What was read of the parts that every kind has. */
  common: Facts;
  clock: TextClock;
}

/** The half of a `KindModule` that says how input about the kind is read. */
export interface KindReader<Own = unknown> {
  kind: string;
  /** Empty for the core group. */
  group?: string;
  /** Where old clusters served it. */
  formerGroup?: string;
  clusterScoped?: boolean;
  /** kubectl also accepts the kind in lower case and in the plural. */
  shortNames?: string[];
  /** Other projects use the name too, so it is not taken for this kind when it is written in lower case. */
  hasCommonName?: boolean;
  /** What is kept of an object; nothing else leaves a cluster. It gives undefined for one that says nothing. */
  keep?: z.ZodType<KindFields<Own> | undefined>;
  /** The fields that only this kind has. `keep` puts them under `own`, and what agents send is checked with this. */
  own?: z.ZodType<Own>;
  spec?: SpecReader;
  tables?: TableLayout<Own>[];
  /** Reads a row of a table that no layout can express. */
  readRow?(line: string, clock: TextClock): PastedState | undefined;
  /** For a custom resource with a READY column: matches a header that no other kind has. */
  readyHeader?: RegExp;
  describe?: {
    /** `describe` does not print a built-in kind, but each has a line of its own. */
    sign: RegExp;
    /** Where a description has the signs of two kinds, the lower rank wins. The default is 0. */
    rank?: number;
    facts?(description: Description): KindFields<Own>;
  };
}

/** What reading asks of diagnosis, besides the kinds. */
export interface Judges {
  /** What is kept of a custom resource that has no module, or undefined if its status follows no known convention. */
  customFields(raw: unknown, kind: string, apiVersion: string | undefined): KindFields | undefined;
  /** Whether a container's log says why it crashed. */
  namesCause(log: string): boolean;
}

export interface Kinds<Kind extends KindReader = KindReader> extends Judges {
  all: Kind[];
  /** States are read with their specs, which only a reader that judges relations may ask for. */
  keepsSpecs?: boolean;
  /** The quickest form of a schema that is used for many objects. */
  fastest<T>(schema: z.ZodType<T>): z.ZodType<T>;
  get(kind: string): Kind | undefined;
  /** The kind, if its objects are kept. Other projects reuse names, so the group has to agree where one is given. */
  kept(kind: string, apiVersion?: string): Kind | undefined;
  /** The kind behind `po`, `pods` or `deployment.apps`. */
  spelt(word: string): string | undefined;
  /** The same, with a guess for a kind that is not known. */
  named(word: string): string;
  layouts: (TableLayout & { kind: string })[];
}

export const groupOf = (apiVersion: string | undefined): string | undefined =>
  apiVersion && (apiVersion.split("/").at(-2) ?? "");

/** Groups under `k8s.io` that are installed as custom resources. The rest are the API server's own. */
const ADDED_TO_KUBERNETES =
  /^(gateway\.networking|(group)?snapshot\.storage|autoscaling|sparkoperator|certmanager|app|policy\.networking)\.k8s\.io$/;

/** The API group of a custom resource. Kubernetes' own have no dot or end in `k8s.io`. */
export function customGroupOf(apiVersion: string | undefined): string | undefined {
  const group = /^([a-z\d][a-z\d.-]{0,252})\/\w+$/.exec(apiVersion ?? "")?.[1];
  return group?.includes(".") && (!group.endsWith(".k8s.io") || ADDED_TO_KUBERNETES.test(group)) ? group : undefined;
}

function spellingsOf({ kind, shortNames = [], hasCommonName }: KindReader): string[] {
  const lower = kind.toLowerCase();
  return hasCommonName ? [] : [lower, `${lower}s`, `${lower}es`, lower.replace(/y$/, "ies"), ...shortNames];
}

/** Of two modules with one name, the first counts. */
export function indexKinds<Kind extends KindReader>(modules: Kind[], judges: Judges): Kinds<Kind> {
  const all = modules.filter((module) => modules.find(({ kind }) => kind === module.kind) === module);
  const byName = new Map(all.map((module) => [module.kind, module]));
  const bySpelling = new Map(all.flatMap((module) => spellingsOf(module).map((word) => [word, module.kind] as const)));
  const spelt = (word: string): string | undefined => bySpelling.get(word.split(".")[0]?.toLowerCase() ?? "");
  return {
    ...judges,
    all,
    fastest: (schema) => schema,
    get: (kind) => byName.get(kind),
    kept(kind, apiVersion) {
      const module = byName.get(kind);
      const group = groupOf(apiVersion);
      return module?.keep && [undefined, module.group, module.formerGroup].includes(group) ? module : undefined;
    },
    spelt,
    named: (word) => spelt(word) ?? word.charAt(0).toUpperCase() + (word.slice(1).split(".")[0] ?? ""),
    layouts: all.flatMap(({ kind, tables = [] }) => tables.map((layout) => ({ ...layout, kind }))),
  };
}
