"""Compiles the steps of a model into one trial loop, and runs it."""
