"""The process that `jobs.start` starts."""

import os
import sys
from dataclasses import replace

from bioid_app.access.users import OPERATOR
from bioid_app.learning import jobs
from bioid_core.support.errors import BioidError
from db.store import Store

if __name__ == "__main__":
    jobs.leave_a_core()
    if hasattr(os, "nice"):
        os.nice(10)  # Review goes on meanwhile, and gets the first turn.
    job_id, curator = sys.argv[1:]
    try:
        with Store() as store:  # `start` has checked the curator's role.
            jobs.run(store, replace(OPERATOR, name=curator), job_id=job_id)
    except BioidError as error:
        sys.exit(str(error))
