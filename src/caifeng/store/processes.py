"""Naming a process so that others can tell when it is gone."""

import socket

import psutil


def process_name(pid: int | None = None) -> str:
    """This process's, unless another is given. The time of its birth tells it from a later one with its id."""
    process = psutil.Process(pid)
    return f"{socket.gethostname()} {process.pid} {process.create_time():.0f}"


def is_local(name: str) -> bool:
    return name.rsplit(" ", 2)[0] == socket.gethostname()


def is_gone(name: str) -> bool:
    """False for a process on another machine: only its silence can tell."""
    if not is_local(name):
        return False
    pid = name.rsplit(" ", 2)[1]
    try:
        return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE or process_name(int(pid)) != name
    except psutil.Error:
        return True
