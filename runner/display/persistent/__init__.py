"""The private desktop of `recipe desktop`, which outlives a run. Linux only."""
