# An example that runs from the root of the repository:
#
#     snakemake --configfile workflow/config.yaml --cores all
#
# Paths are relative to the folder that Snakemake runs in. Each word of `options` is an item of its own.

malleus: malleus

searches:
  globins:
    queries: fixtures/globins.afa
    targets: [fixtures/hemoglobins.fa]
    index: true
    shards: 4
    options: [-E, "1e-5", --best]
    formats: [tsv, gff, domtblout]

alignments:
  gene:
    profile: fixtures/inputs/clean/dna.hmm
    options: [--mode, read]
    format: sam
    samples:
      first: [fixtures/inputs/clean/dna.fa]
