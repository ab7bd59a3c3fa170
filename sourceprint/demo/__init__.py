"""The demo: simulated devices and evidence, run through the real pipeline."""
