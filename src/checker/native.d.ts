// The functions of helpers.rs, as judge.js sees them.

declare module "judge:native" {
  type Point = [number, number];
  export function difference<T>(items: T[], taken: T[]): T[];
  export function intersection<T>(items: T[], others: T[]): T[];
  export function duplicates<T>(items: T[]): T[];
  export function groups(items: unknown[]): number[][];
  export function components(points: Point[], diagonal: boolean): Point[][];
  export function cutCells(points: Point[], diagonal: boolean): Point[];
}
