"""What everything shares: results, calibration, models and errors."""
