"""The workers and their queues."""

from django.http import HttpResponse
from django.shortcuts import render

from caifeng.jobs.status import backlog, pulse
from caifeng.web.pages import Request, needs


@needs("manage")
def show(request: Request) -> HttpResponse:
    now, waiting = pulse(), backlog()
    names = [worker.worker.rsplit(" ", 2) for worker in now.workers]
    context = {
        "pulse": now,
        "backlog": waiting,
        "running": waiting.running.total(),
        "jobs": sum(now.jobs.values()),
        "rows": [(w, name[0], name[1], waiting.running[name[0]]) for w, name in zip(now.workers, names, strict=True)],
    }
    return render(request, "office/workers.html", context)
