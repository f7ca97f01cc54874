// What may stand at each place in a contract, taken from its schema, so that errors and the form cannot fall behind it.
import { z } from 'zod'
import { contractSchema } from './contract.ts'

export type Path = (string | number)[]
type Shape = z.core.JSONSchema.JSONSchema

let root: Shape | undefined

const asShape = (value: unknown): Shape | undefined =>
  typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Shape) : undefined

/** The alternatives of a union, or else the shape itself. */
function branchesOf(shape: Shape): Shape[] {
  if (Array.isArray(shape.type)) return shape.type.map((type) => ({ ...shape, type }))
  return (shape.anyOf ?? shape.oneOf)?.flatMap(branchesOf) ?? [shape]
}

function childOf(shape: Shape, step: string | number): Shape | undefined {
  if (typeof step === 'number') return asShape(shape.items)
  return asShape(Object.hasOwn(shape.properties ?? {}, step) ? shape.properties?.[step] : shape.additionalProperties)
}

export function shapesAt(path: Path): Shape[] {
  root ??= z.toJSONSchema(contractSchema, { io: 'input', unrepresentable: 'any' })
  return path.reduce<Shape[]>(
    (shapes, step) => shapes.map((shape) => childOf(shape, step)).flatMap((child) => (child ? branchesOf(child) : [])),
    [root],
  )
}

export const keysAt = (path: Path): string[] => [
  ...new Set(shapesAt(path).flatMap((shape) => Object.keys(shape.properties ?? {}))),
]
