"""The process that `jobs.start` starts."""

import os
import sys
from dataclasses import replace

from bioid_app.access import OPERATOR
from bioid_app.learning import jobs
from bioid_core.errors import BioidError
from db.store import Store

if __name__ == "__main__":
    # Review goes on meanwhile, so it gets a core of its own and the first turn on the others.
    os.environ.setdefault("OMP_NUM_THREADS", str(max(1, min(4, (os.cpu_count() or 1) - 1))))
    if hasattr(os, "nice"):
        os.nice(5)
    job_id, curator = sys.argv[1:]
    try:
        with Store() as store:  # `start` has checked the curator's role.
            jobs.run(store, replace(OPERATOR, name=curator), job_id=job_id)
    except BioidError as error:
        sys.exit(str(error))
