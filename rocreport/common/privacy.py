"""The disclosure limit that the results and the review page share."""

MIN_CATEGORY_SIZE = 5  # a smaller count can identify its participants
