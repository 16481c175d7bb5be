"""Write examples/data/two_sites.csv: SIMULATED scores that show how case mix inflates a pooled AUC.

Scores are d + 3g + N(0, 1), where d is 1 for a case and g is 1 at the referral center, which supplies 90% of the
cases and 10% of the controls. Normal quantiles replace random draws, so the AUCs match the model's .76 and .95.
"""

from pathlib import Path
from statistics import NormalDist

GROUP_SIZES = [
    ("referral center", "ill", 180),
    ("referral center", "well", 40),
    ("community", "ill", 20),
    ("community", "well", 360),
]

rows = ["site,diagnosis,marker"]
for site, diagnosis, participant_count in GROUP_SIZES:
    mean = 10 + (diagnosis == "ill") + 3 * (site == "referral center")
    scores = (NormalDist(mean).inv_cdf((rank + 0.5) / participant_count) for rank in range(participant_count))
    rows += [f"{site},{diagnosis},{score:.2f}" for score in scores]
Path(__file__).with_name("data").joinpath("two_sites.csv").write_text("\n".join(rows) + "\n")
