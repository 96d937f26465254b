from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from caifeng.store.queue import queue_run
from caifeng.store.tokens import add_token
from caifeng.store.workers import beat


def test_health_tells_which_queue_has_no_worker(office):
    anyone = office.client("anonymous")
    beat(timezone.now(), ["collecting"])
    parts = {"database": True, "broker": True, "collecting": True}
    assert anyone.get("/health/").json() == {"status": "degraded", "analysis": False, **parts}
    assert "No worker takes the Analysis queue" in office.client().get("/office/workers/").text
    beat(timezone.now())
    assert anyone.get("/health/").json() == {"status": "ok", "analysis": True, **parts}


def test_metrics_take_an_admin_s_token(office):
    queue_run(office.record.source)
    admin, operator = (
        office.client("anonymous").get("/metrics", headers={"Authorization": f"Bearer {add_token(user, 'm', False)}"})
        for user in (office.admin, office.operator)
    )
    samples = (sample for family in text_string_to_metric_families(admin.text) for sample in family.samples)
    values = {(sample.name, *sample.labels.values()): sample.value for sample in samples}
    assert operator.status_code == 401
    assert (values["caifeng_runs", "queued"], values["caifeng_records", "news"]) == (1, 1)
    assert (values["caifeng_workers", "analysis"], values[("caifeng_records_unanalysed",)]) == (0, 1)
