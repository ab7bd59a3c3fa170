"""Finding QR codes on photos, scans and PDFs, and cutting them out."""
