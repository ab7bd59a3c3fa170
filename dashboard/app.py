"""The dashboard's entry point, which `sourceprint serve` hands to `streamlit run`."""

from pkgutil import resolve_name

import streamlit as st

# Streamlit loads this file outside its package, where a relative import cannot work.
server = resolve_name("sourceprint.dashboard.server")

app = st.App(server.main, middleware=server.MIDDLEWARE, on_script_error=server.on_error)
