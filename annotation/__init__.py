"""The Django apps, named after what users handle."""
