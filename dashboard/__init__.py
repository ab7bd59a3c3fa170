"""The dashboard: Streamlit pages that draw what TorchServe returns."""
