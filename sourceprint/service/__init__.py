"""What `serve` runs: TorchServe, the dashboard and training jobs."""
