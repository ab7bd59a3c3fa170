"""What the commands and the training scripts share."""
