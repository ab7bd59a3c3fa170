"""What a score means for one picture and one camera."""
