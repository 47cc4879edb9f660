"""Answer the adapter protocol on standard input and output."""

import argparse
import json
import sys
from typing import Any

from incblocks.blocks.core.manifest import manifest
from incblocks.blocks.core.targets import EXPORT_TARGETS
from incblocks.diagram.document import MAX_DEPTH, is_too_deep
from incblocks.diagram.jobs import accept_job, run_job
from incblocks.errors import IncblocksError, InputError
from incblocks.files import schema_fault

PROTOCOL = 1
MAX_LINE_BYTES = 256 * 2**20


def run(args: argparse.Namespace) -> None:
    while line := sys.stdin.buffer.readline(MAX_LINE_BYTES + 1):
        if len(line) > MAX_LINE_BYTES:
            while line and not line.endswith(b"\n"):
                line = sys.stdin.buffer.readline(MAX_LINE_BYTES)
            print(_line_of(_failure(None, "the request is longer than the limit of 256 MiB")), flush=True)
        elif line.strip():
            print(_line_of(reply_to(line, args.via)), flush=True)


def _line_of(reply: dict[str, Any]) -> str:
    line = json.dumps(reply, allow_nan=False, separators=(",", ":"))
    if len(line) < MAX_LINE_BYTES:
        return line
    reason = "the reply would be longer than the limit of 256 MiB: send fewer steps or jobs"
    return json.dumps(_failure(reply["id"], reason))


def _failure(request_id: Any, reason: str) -> dict[str, Any]:
    return {"protocol": PROTOCOL, "id": request_id, "error": reason}


def reply_to(line: bytes, via: str | None = None) -> dict[str, Any]:
    try:
        request = json.loads(line, parse_constant=_refuse_bare_word)
    except (ValueError, RecursionError) as error:
        return _failure(None, f"the request is not valid JSON: {error}")
    if not isinstance(request, dict):
        return _failure(None, "the request is not a JSON object")
    given = request.get("id")
    is_whole = type(given) is int or (type(given) is float and given.is_integer())
    request_id = given if is_whole else None
    try:
        return {"protocol": PROTOCOL, "id": request_id, **_answer(request, via)}
    except IncblocksError as error:
        return _failure(request_id, str(error))


def _refuse_bare_word(word: str) -> None:
    raise ValueError(f'{word} is written as the string "{word}"')


def _answer(request: dict[str, Any], via: str | None) -> dict[str, Any]:
    if is_too_deep(request):
        raise InputError(f"the request is nested more than {MAX_DEPTH} deep")
    if request.get("protocol", PROTOCOL) != PROTOCOL:
        raise InputError(f"this adapter speaks protocol {PROTOCOL}, not {request['protocol']!r:.40}")
    if fault := schema_fault(request, "protocol.schema.json#/$defs/request"):
        raise InputError(f"the request is not valid {fault}")
    if request["command"] == "describe":
        return {"manifest": _manifest_via(via) if via else manifest()}
    results: list[Any] = []
    for index, job in enumerate(request["jobs"]):
        try:
            results.append(accept_job(job) if via else run_job(job))
        except IncblocksError as error:
            raise InputError(f"the request is not valid at $.jobs[{index}]: {error}") from None
    if via:
        from incblocks.export.verification import run_in_target

        results = run_in_target(results, via)
    return {"results": results}


def _manifest_via(via: str) -> dict[str, Any]:
    from incblocks.export.toolchain import missing_toolchain

    described = manifest()
    described["library"]["name"] += f", exported to {EXPORT_TARGETS[via]}"
    if reason := missing_toolchain(via):
        described["library"]["unavailable"] = reason
    return described
