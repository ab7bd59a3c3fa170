"""Learning a camera from its references."""
