"""Writes to campaigns. Whatever can change who holds a slot runs inside `slots.exclusive`."""
