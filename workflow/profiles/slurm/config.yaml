# Needs snakemake-executor-plugin-slurm. Add your site's slurm_account and slurm_partition to default-resources.
executor: slurm
jobs: 200
keep-going: true
rerun-incomplete: true
retries: 2
# A shared file system may take a while to show another node's files.
latency-wait: 60

# A job that fails is tried again with more memory and time. Minutes and megabytes.
default-resources:
  mem_mb: 8000 * attempt
  runtime: 240 * attempt

set-threads:
  search_shard: 8
  align: 8
