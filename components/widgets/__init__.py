"""Controls, and the boxes that pages are made of."""
