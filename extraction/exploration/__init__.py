"""What a collection talks about: by time, person and place, with no gold."""
