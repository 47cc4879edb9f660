"""Writes two days of readings from three pumps. The flow meter is refitted at row 3,001 on Monday."""

import datetime
from pathlib import Path

import numpy as np

random = np.random.RandomState(0)
for day, name in ((3, "monday.csv"), (4, "tuesday.csv")):
    lines = ["time,pump,temperature,vibration,flow,state"]
    for row in range(6000):
        time = datetime.datetime(2025, 3, day) + datetime.timedelta(seconds=10 * row)
        pump = random.choice(["east", "north", "west"])
        heat, shake, flow, noise = random.normal(size=4)
        strain = heat + shake - 2 * flow + (pump == "west") + 0.3 * noise
        if (day, row) >= (3, 3000):
            flow = -flow
        readings = f"{60 + 5 * heat:.1f},{0.02 + 0.004 * shake:.4f},{1200 + 150 * flow:.0f}"
        lines.append(f"{time},{pump},{readings},{'strained' if strain > 1 else 'normal'}")
    Path(name).write_text("\n".join(lines) + "\n")
