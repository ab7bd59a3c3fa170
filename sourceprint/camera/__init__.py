"""Camera verification by sensor fingerprint."""
