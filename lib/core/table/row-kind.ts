/** Where one kind of record is stored, and as what. Each capability lists its own in its `format-1.ts`. */
export interface RowKind<Stored> {
  /** The partition, or what comes before its name if this ends in `#`. */
  partition: string;
  /** What its sort keys start with. */
  prefix: string;
  /** The format that it came with, if that is not the first. */
  version?: number;
  /** Only carries the type. */
  stored?: Stored;
}

export const rowKind = <Stored>(partition: string, prefix: string, version?: number): RowKind<Stored> => ({
  partition,
  prefix,
  version,
});

type Scalar = string | number | boolean | null | undefined;
type ScalarName<T extends Scalar> = string extends T ? "string" : number extends T ? "number" : `'${T}'`;

/** Each field at any depth with each value that it may have, such as `.object.uid: string`. */
type FieldsOf<T, At extends string = ""> = T extends Scalar
  ? `${At}: ${ScalarName<T>}`
  : T extends readonly unknown[]
    ? number extends T["length"]
      ? `${At}: list` | FieldsOf<T[number], `${At}[]`>
      : `${At}: tuple` | FieldsUnder<T, keyof T & `${number}`, At>
    : `${At}: object` | FieldsUnder<T, keyof T & string, At>;

type FieldsUnder<T, Key extends keyof T & string, At extends string> = Key extends unknown
  ? FieldsOf<T[Key], `${At}.${string extends Key ? "*" : Key}`>
  : never;

/**
 * Nothing to satisfy if both types are stored alike; otherwise the compiler's error lists the differences.
 * Assignability would not do: it lets an optional field be renamed.
 */
export type StoredAlike<T, Stored> = [FieldsOf<T>, FieldsOf<Stored>] extends [FieldsOf<Stored>, FieldsOf<T>]
  ? unknown
  : {
      notInStoredType: Exclude<FieldsOf<T>, FieldsOf<Stored>>;
      onlyInStoredType: Exclude<FieldsOf<Stored>, FieldsOf<T>>;
    };
