"""Saves a whole home as one zip file, and makes a new home from one."""
