# What sample size was intended, and why? (STARD 18)
sample_size:
