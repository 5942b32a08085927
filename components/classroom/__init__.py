"""Playing a task, alone or as a class."""
