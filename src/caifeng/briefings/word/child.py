"""The process that fills a user's template: a line of JSON and the template in; a line of JSON and the document out."""

import faulthandler
import json
import sys
from dataclasses import asdict

from caifeng.briefings.paper import Paper
from caifeng.briefings.word.filling import fill
from caifeng.records import Note, Problem


def main() -> None:
    order = json.loads(sys.stdin.buffer.readline())
    faulthandler.dump_traceback_later(order["seconds"] + 5, exit=True)  # in case the parent is gone by then
    if sys.platform == "linux":  # elsewhere there is only the parent's watch
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (order["bytes"], order["bytes"]))
    fault, document = _outcome(order["papers"], order["bytes"])
    sys.stdout.buffer.write(json.dumps(fault and asdict(fault)).encode() + b"\n" + document)


def _outcome(papers: list[Paper], most_bytes: int) -> tuple[Note | None, bytes]:
    try:
        template = sys.stdin.buffer.read()
        return None, [fill(template, paper) for paper in papers][-1]
    except Problem as problem:
        return problem.note, b""
    except MemoryError:
        return Note("briefing_template.too_hungry", {"value": most_bytes}), b""
    except Exception as error:  # python-docx, docxtpl and lxml each have their own for a damaged file
        return Note("briefing_template.damaged", {"detail": str(error)[:200]}), b""


if __name__ == "__main__":
    main()
