"""Controls and plots put together."""
