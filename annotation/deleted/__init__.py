"""Deleted corpora and campaigns, which can be brought back for a while."""
