"""`blockproof check --blocks`."""

import json

from blockproof.adapter.client import Adapter
from tests.blockproof.fakes import GAIN

FILE = "fakeblocks/gain.py"


def report(blockproof, *options):
    status, out, _ = blockproof("check", "--format", "json", *options)
    return status, json.loads(out)


def test_a_chosen_block_gets_the_findings_of_a_whole_check_and_no_others(fake, blockproof):
    fake.edit(FILE, "<h3>Gain</h3>", "<h3>Amplifier</h3>")
    fake.edit("diagrams/distance.json", '"Math/Gain"', '"Math/Loss"')
    of_block, of_diagram = report(blockproof)[1]["findings"]
    assert (of_block["block"], of_diagram["block"]) == (GAIN, None)
    status, chosen = report(blockproof, "--blocks", "Gain")
    assert (status, chosen["findings"], chosen["summary"]["blocks"]) == (1, [of_block], 1)
    assert blockproof("check", "--blocks", "Mean_Fit", "Distance")[:2] == (
        0,
        "2 blocks, 0 findings, 0 blind spots\n",
    )


def test_only_the_chosen_block_is_probed(fake, blockproof, monkeypatch):
    ran, run = set(), Adapter.run
    monkeypatch.setattr(
        Adapter, "run", lambda self, jobs: ran.update(job.block for job in jobs) or run(self, jobs)
    )
    assert (blockproof("check", "--blocks", "Gain")[0], ran) == (0, {GAIN})


def test_an_unknown_block_and_a_change_to_files_are_refused(fake, blockproof):
    for options, words in [
        (["Gian"], "has no block `Gian`"),
        (["Gain", "--fix"], "needs the whole library"),
        (["Gain", "--write-baseline"], "needs the whole library"),
    ]:
        status, _, err = blockproof("check", "--blocks", *options)
        assert (status, words in err) == (2, True)
