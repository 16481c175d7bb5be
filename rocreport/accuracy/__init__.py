"""The results that every study gets: ROC curve, AUC, cutoffs and participant flow."""
