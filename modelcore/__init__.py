"""The science: arrays in, arrays and tables out."""
