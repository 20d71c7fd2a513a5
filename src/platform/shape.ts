import { isRecord } from '../core/read-call.ts';

/**
 * Type guards that combine into the shape of a stored record. Import them as `is`: `is.object({ path: is.string })`.
 * Valibot checks what people write, where error messages matter. Here it would cost each hook 1.6 ms to set up, and
 * 17 ms more to check a log of 1,000 lines.
 */

export type Shape<Value = unknown> = (value: unknown) => value is Value;
export type TypeOf<Guard> = Guard extends Shape<infer Value> ? Value : never;

export type Fields = Readonly<Record<string, Shape>>;
/** A field that may be `undefined` may be left out. */
export type ObjectOf<Of extends Fields> = {
  readonly [Key in keyof Of as undefined extends TypeOf<Of[Key]> ? never : Key]: TypeOf<Of[Key]>;
} & { readonly [Key in keyof Of as undefined extends TypeOf<Of[Key]> ? Key : never]?: TypeOf<Of[Key]> };

export const string = (value: unknown): value is string => typeof value === 'string';
export const number = (value: unknown): value is number => Number.isFinite(value);
export const boolean = (value: unknown): value is boolean => typeof value === 'boolean';

export function matching(pattern: RegExp): Shape<string> {
  return (value): value is string => string(value) && pattern.test(value);
}

export function oneOf<const Values extends readonly unknown[]>(...values: Values): Shape<Values[number]> {
  return (value): value is Values[number] => values.includes(value);
}

export function either<Shapes extends readonly Shape[]>(...shapes: Shapes): Shape<TypeOf<Shapes[number]>> {
  return (value): value is TypeOf<Shapes[number]> => shapes.some((fits) => fits(value));
}

export function optional<Value>(fits: Shape<Value>): Shape<Value | undefined> {
  return (value): value is Value | undefined => value === undefined || fits(value);
}

export function nullable<Value>(fits: Shape<Value>): Shape<Value | null> {
  return (value): value is Value | null => value === null || fits(value);
}

export function array<Value>(fits: Shape<Value>): Shape<readonly Value[]> {
  return (value): value is readonly Value[] => Array.isArray(value) && value.every(fits);
}

/** An object with any keys. */
export function record<Value>(fits: Shape<Value>): Shape<Readonly<Record<string, Value>>> {
  return (value): value is Record<string, Value> => isRecord(value) && Object.values(value).every(fits);
}

/** Other fields are accepted, so that a later version can add some. */
export function object<Of extends Fields>(fields: Of): Shape<ObjectOf<Of>> {
  return (value): value is ObjectOf<Of> => {
    if (!isRecord(value)) return false;
    for (const key in fields) if (!fields[key]?.(value[key])) return false;
    return true;
  };
}

/** For a record that allows something, where an unknown field may be a restriction. */
export function strictObject<Of extends Fields>(fields: Of): Shape<ObjectOf<Of>> {
  const fits = object(fields);
  return (value): value is ObjectOf<Of> => fits(value) && Object.keys(value).every((key) => Object.hasOwn(fields, key));
}
