"""Decodes clips and pictures that nobody has vouched for, within limits."""
