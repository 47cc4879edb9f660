"""incblocks' adapter, with its texts read from another folder and with faults planted: ROOT [FAULT ...]."""

import json
import sys
from pathlib import Path

from audit.faults import FAULTS, Json
from incblocks.blocks.core.manifest import manifest
from incblocks.diagram.jobs import run_job


def _run(job: Json) -> Json:
    """The result as it would be read from the wire."""
    result: Json = json.loads(json.dumps(run_job(job)))
    return result


def text_file(block: str, part: str) -> str:
    return f"{block.rpartition('/')[2]}.{part}"


def _manifest(root: str) -> Json:
    """A block with no text in the folder has none, so none of its claims is probed."""
    described: Json = manifest() | {"root": root}
    for block in described["blocks"]:
        for part in ("description", "banner"):
            del block[part]
            if Path(root, file := text_file(block["type"], part)).exists():
                block[part] = {"file": file, "format": "file"}
    return described


def serve(root: str, *names: str) -> None:
    changes = {fault.type: fault.change for fault in FAULTS if fault.name in names}

    def run(job: Json) -> Json:
        return changes[job["block"]](job, _run) if job["block"] in changes else run_job(job)

    for request in map(json.loads, sys.stdin):
        is_run = request["command"] == "run"
        body = {"results": [*map(run, request["jobs"])]} if is_run else {"manifest": _manifest(root)}
        print(json.dumps({"protocol": 1, "id": request["id"], **body}), flush=True)


if __name__ == "__main__":
    serve(*sys.argv[1:])
