"""Programs whose pieces are written in two equivalent ways, one for each side."""
