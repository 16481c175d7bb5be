"""The generation of the R statements in verify.R."""
