"""Choosing the next patterns for one learner, and measuring what that gains."""
