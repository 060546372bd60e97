#!/bin/bash
# Workers that requeue themselves before their time limit, until there is nothing left to do.
#
#   sbatch --array=1-50 --mem-per-cpu=2G workers.sbatch run/knights.worker.json [options for `knights worker`]
#
# It names no memory, since sbatch refuses a job that has both --mem and --mem-per-cpu.
#
#SBATCH --job-name=knights-worker
#SBATCH --array=1-10
#SBATCH --cpus-per-task=8
#SBATCH --time=04:00:00
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=knights-worker-%A_%a.log

access=${1:?give the .worker.json beside the database}
# One task has the array's own id as its SLURM_JOB_ID, and that would requeue them all.
task=${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID

knights worker --access "$access" --name "$SLURMD_NODENAME:$task" \
    --exit-when-idle "${KNIGHTS_IDLE:-10m}" --give-up-after "${KNIGHTS_GIVE_UP:-15m}" "${@:2}" &
knights=$!

# Slurm answers a requeue with SIGTERM, and kills what is left once this shell has gone.
trap 'scontrol requeue "$task"' USR1
trap 'kill "$knights"' TERM
while kill -0 "$knights" 2>/dev/null; do wait "$knights"; done
wait "$knights"
status=$?

# A coordinator may wait in the queue for hours. Wait there too, instead of on a node.
if ((status == 3)) && [[ $(squeue --me --noheader --name=knights-coordinator --states=PENDING) ]]; then
    scontrol requeue "$task"
fi
exit "$status"
