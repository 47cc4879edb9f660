"""A table for the commands to learn from."""

import numpy as np
import pandas as pd


def readings(rows, changes_at=None):
    """`state` and `level` follow u, v and the site, which are in very different units."""
    random = np.random.default_rng(0)
    u, v = random.normal(size=(2, rows))
    site = random.choice(["north", "south", "west"], rows)
    level = u + v + 2 * (site == "south")
    level[changes_at or rows :] *= -1
    state = np.where(level > 0.5, "hot", "cold")
    return pd.DataFrame({"u": 1000 + 50 * u, "site": site, "v": v / 1000, "state": state, "level": level})


def save(frame, name):
    frame.to_csv(name, index=False)


def one_hot(frame):
    return np.column_stack([frame.u, *(frame.site == site for site in ("north", "south", "west")), frame.v])
