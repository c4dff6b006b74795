"""Campaigns: people label documents, and their answers become gold."""
