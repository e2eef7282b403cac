"""Datasets and grammar learners for the BIG–SPA task."""
