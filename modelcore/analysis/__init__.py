"""Summaries of what people and models did."""
