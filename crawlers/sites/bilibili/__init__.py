"""Bilibili, read through the browser."""
