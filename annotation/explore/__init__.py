"""Exploring a collection by time, person and place."""
