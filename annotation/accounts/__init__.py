"""Administrators' and researchers' accounts."""
