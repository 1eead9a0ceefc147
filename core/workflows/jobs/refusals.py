"""Why a job is refused, beside the reasons that its steps give."""

from ... import Code

UNFORESEEABLE = Code("unforeseeable", "End the job before that step, and plan the rest afterwards.")
CANNOT_SHARE_A_TICK = Code("cannot_share_a_tick", "Run those steps one after the other.")
JOB_RUNNING = Code("job_running", "Wait for the job to end, or cancel it.", "get_job")
TOO_MANY_JOBS = Code("too_many_jobs", "Wait for a job to end, or finish one that has.", "get_job")
