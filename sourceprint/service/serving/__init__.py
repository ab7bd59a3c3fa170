"""Running TorchServe and the dashboard, and talking to them."""
