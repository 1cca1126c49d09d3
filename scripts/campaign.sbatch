#!/bin/sh
# One shard of a campaign for each task of a Slurm job array.
#   sbatch [sbatch flags] scripts/campaign.sbatch DIR [irrefute fuzz flags]
# DIR must be on a file system that the nodes share. IRREFUTE names the program.
#
#SBATCH --job-name=irrefute
#SBATCH --array=1-16
#SBATCH --cpus-per-task=2
#SBATCH --mem-per-cpu=4G
#SBATCH --time=04:10:00
#SBATCH --signal=B:TERM@60
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=irrefute-%A-%a.log
set -eu

out=${1:?usage: sbatch scripts/campaign.sbatch DIR [irrefute fuzz flags]}
shift

# The array's number is the seed that all tasks share, and stays the same when
# one is requeued. exec lets Slurm's warning reach irrefute, which saves its work.
exec "${IRREFUTE:-irrefute}" fuzz --out "$out" --time "${CAMPAIGN_TIME:-4h}" --jobs "${SLURM_CPUS_PER_TASK:-1}" \
  --seed "${SEED:-$SLURM_ARRAY_JOB_ID}" --shard "$SLURM_ARRAY_TASK_ID/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}" "$@"
