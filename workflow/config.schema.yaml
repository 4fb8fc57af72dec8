$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
anyOf: [{ required: [searches] }, { required: [alignments] }]
properties:
  malleus: { $ref: "#/$defs/path" }
  searches:
    type: object
    propertyNames: { $ref: "#/$defs/name" }
    additionalProperties:
      type: object
      additionalProperties: false
      required: [queries, targets, shards]
      properties:
        queries: { $ref: "#/$defs/path" }
        targets: { $ref: "#/$defs/paths" }
        index: { type: boolean }
        shards: { type: integer, minimum: 1 }
        options: { $ref: "#/$defs/options" }
        formats:
          type: array
          minItems: 1
          items: { enum: [tsv, jsonl, pairs, gff, bed, fasta, html, tblout, domtblout, sto] }
  alignments:
    type: object
    propertyNames: { $ref: "#/$defs/name" }
    additionalProperties:
      type: object
      additionalProperties: false
      required: [profile, samples]
      properties:
        profile: { $ref: "#/$defs/path" }
        options: { $ref: "#/$defs/options" }
        format: { enum: [sam, a3m, a2m, fasta, stockholm, clustal, stack, pairs, html] }
        samples:
          type: object
          propertyNames: { $ref: "#/$defs/name" }
          additionalProperties: { $ref: "#/$defs/paths" }
$defs:
  # Names become parts of the results' paths.
  name: { type: string, pattern: "^[A-Za-z0-9_][A-Za-z0-9_.-]*$" }
  # Snakemake takes braces for wildcards, and has no way to escape them.
  path: { type: string, pattern: "^[^{}]+$" }
  paths: { type: array, minItems: 1, items: { $ref: "#/$defs/path" } }
  options: { type: array, items: { type: [string, number] } }
