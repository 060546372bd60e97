#!/bin/bash
# A coordinator that requeues itself before its time limit, until you cancel it.
#
#   sbatch --mem=4G coordinator.sbatch run/knights.db [options for `knights coordinator`]
#
# It names no memory, since sbatch refuses a job that has both --mem and --mem-per-cpu.
#
#SBATCH --job-name=knights-coordinator
#SBATCH --cpus-per-task=2
#SBATCH --time=24:00:00
#SBATCH --signal=B:USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --output=knights-coordinator-%j.log

database=${1:?give the database, on a filesystem that the workers share}

# Any free port will do, since workers reread the access file.
knights coordinator --db "$database" --listen 0.0.0.0:0 "${@:2}" &
knights=$!

# Slurm answers a requeue with SIGTERM, and kills what is left once this shell has gone.
trap 'scontrol requeue "$SLURM_JOB_ID"' USR1
trap 'kill "$knights"' TERM
while kill -0 "$knights" 2>/dev/null; do wait "$knights"; done
wait "$knights"
