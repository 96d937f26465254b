import json
import pickle

import pytest

from caifeng.jobs.deletion import delete_sources
from caifeng.jobs.queue import collecting_jobs


def test_a_job_waits_as_json_and_comes_back_whole(store):
    delete_sources([7, 8])
    [waiting] = collecting_jobs.storage.enqueued_items()
    assert [[7, 8]] in json.loads(waiting)
    job = collecting_jobs.dequeue()
    assert (job.name, job.args, job.kwargs) == ("delete_sources", ([7, 8],), {})


def test_a_pickle_on_the_queue_is_not_loaded(store):
    collecting_jobs.storage.enqueue(pickle.dumps(("key", "name")))
    with pytest.raises(UnicodeDecodeError):
        collecting_jobs.dequeue()
