from incblocks.blocks.core.manifest import manifest


def test_a_block_lists_the_kernels_that_it_reaches_and_no_others():
    sources = {block["type"].rpartition("/")[2]: block["sources"] for block in manifest()["blocks"]}
    kernels = {f"incblocks/kernels/{name}.py" for name in ("metrics", "bayes/normal", "runtime/clearing")}
    assert sources["Update_Metrics"][0].endswith("/update_metrics.py")
    assert kernels <= set(sources["Update_Metrics"])
    assert kernels.isdisjoint(sources["Compare_To_Constant"])


def test_a_block_that_watches_for_drift_lists_its_detectors():
    sources = {block["type"].rpartition("/")[2]: block["sources"] for block in manifest()["blocks"]}
    detectors = {"incblocks/drift/detectors.py", "incblocks/kernels/detectors/ddm.py"}
    assert detectors <= set(sources["Detect_Drift"])
    assert detectors | {"incblocks/drift/aware.py"} <= set(sources["Drift_Aware_Fit"])
