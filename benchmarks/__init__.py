"""Timings against stated baselines, each pair measured in one run."""
