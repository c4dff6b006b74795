"""Scoring rankings against gold: matching protocols and metrics."""
