"""Long campaigns that are killed and resumed: `make soak`."""
